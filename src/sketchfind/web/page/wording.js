// Numbers, times and names in words.

/** @import { Hit } from "./types.js" */

const NUMBERS = new Intl.NumberFormat("en");

/** @param {number} value */
export const number = (value) => NUMBERS.format(value);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The server's messages have no capital and no full stop. @param {string} text */
export const sentence = (text) => capitalised(text).replace(/[^.?!]$/, "$&.");

/** As 1:05 or 2:01:05. @param {number} seconds */
export const clockTime = (seconds) =>
  new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^0(0:0?)?/, "");

/** @param {number} seconds */
export function timeLeft(seconds) {
  if (seconds < 50) return "under a minute left";
  const minutes = Math.round(seconds / 60);
  return `about ${minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour")} left`;
}

/** The folder, with its last separator, and the name. @param {string} path */
export function splitPath(path) {
  const end = path.lastIndexOf(path.startsWith("/") ? "/" : "\\") + 1;
  return { folder: path.slice(0, end), name: path.slice(end) };
}

/** @param {Hit} hit */
export const nameOf = (hit) => (hit.path ? splitPath(hit.path).name : hit.title || `Picture ${hit.rank}`);
