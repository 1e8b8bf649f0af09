// Writes terms of the filter language.

import { splitPath } from "../wording.js";

export const EVERYTHING = "*";
const DAY_MS = 86_400_000;

/** @param {string} text */
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** Curly quotes would end a phrase, and a search by words ignores them. @param {string} tag */
export const withTag = (tag) =>
  `tag:${/^(?!OR$|AND$)[\p{L}\p{N}]+$/u.test(tag) ? tag : quoted(tag.replace(/[“”]/g, " "))}`;

/** @param {string} path */
export const inSameFolder = (path) =>
  `folder:${quoted(splitPath(path).folder.replace(/([^:])[/\\]$/, "$1"))}`;

/** From the day before to the day after. @param {string} date ISO, perhaps without its day or month. */
export function takenAround(date) {
  if (date.length < 10) return `date:${date}`;
  const [first, last] = [-DAY_MS, DAY_MS].map((shift) =>
    new Date(Date.parse(date.slice(0, 10)) + shift).toISOString().slice(0, 10),
  );
  return `date:${first}..${last}`;
}
