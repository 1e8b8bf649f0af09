/** What the participant is told beside the present screen. */

import { write } from "./dom.js";

/** By the request that met it. @type {Map<unknown, string>} */
const troubles = new Map();
let code = "";

/** Something that has happened. @param {string} text Empty takes it away. */
export function notify(text) {
  write(document, "#message", text);
}

/** Something that lasts until its source withdraws it. @param {unknown} source @param {string} text Or empty. */
export function reportTrouble(source, text) {
  text ? troubles.set(source, text) : troubles.delete(source);
  const [first] = troubles.values();
  const advice = code && ` To go on from another device, note your code: ${spaced(code)}`;
  write(document, "#notice", first ? first + advice : "");
}

/** An outage is when a participant needs their code, so its notice gives it. @param {string} present */
export function showCodeInTrouble(present) {
  code = present;
}

/** In groups of four that a line does not break. @param {string} whole */
export function spaced(whole) {
  return whole.replace(/(.{4})(?!$)/g, "$1\u00a0");
}
