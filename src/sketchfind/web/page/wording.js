// Numbers, times and names in words.

/** @import { Picture } from "./schema.js" */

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

/** Empty where the server hides the file's name and the picture has no other. @param {Picture} picture */
export const ownName = ({ path, title, identifier }) => (path ? splitPath(path).name : title || identifier);

/** @param {Picture & {rank?: number}} picture */
export const nameOf = (picture) => ownName(picture) || `Picture ${picture.rank ?? ""}`.trim();

/** @param {string} month As 2019-07. @param {"long" | "short"} length */
export const monthName = (month, length = "long") =>
  new Date(month).toLocaleDateString(undefined, { year: "numeric", month: length, timeZone: "UTC" });

/** @param {[string, string]} range */
export function monthRange([from, to]) {
  if (from === to) return monthName(from);
  const wholeYears = from.endsWith("-01") && to.endsWith("-12");
  const ends = [from, to].map((month) => (wholeYears ? month.slice(0, 4) : monthName(month, "short")));
  return [...new Set(ends)].join(" – ");
}

/** In the time where it was taken, whatever the zone here. @param {string} date ISO, perhaps without its day. */
export function dateInWords(date) {
  const day = new Date(date.slice(0, 10));
  if (date.length < 10 || Number.isNaN(day.getTime())) return date;
  const words = day.toLocaleDateString(undefined, { dateStyle: "long", timeZone: "UTC" });
  const time = date.slice(11, 19).replace("00:00:00", ""); // which stands for an unknown time
  return time ? `${words}, ${time.slice(0, 5)}` : words;
}
