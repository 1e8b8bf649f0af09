// What a search consists of, and how it is being looked at. One such state is one entry of the browser's history.

/** @import { Drawing } from "../canvas/types.js" */
/** @import { Box, OptionValue } from "../types.js" */

/** @typedef {{label: string, filter: string}} Term A filter that the server wrote, shown as a chip. */
/**
 * An indexed picture (`id`), perhaps a part of it (`box`), or a file (`file`, in Base64).
 * @typedef {{role: "like" | "unlike", name: string, id?: string, box?: Box | null, file?: string}} Example
 */
/**
 * @typedef {object} Search
 * @property {Drawing | null} drawing
 * @property {string} words
 * @property {string} filter
 * @property {Term[]} terms
 * @property {[string, string] | null} range The first and the last month, as 2019-07.
 * @property {Example[]} examples
 * @property {string} method
 * @property {Record<string, OptionValue>} options Those that were set by hand.
 */
/**
 * @typedef {object} View
 * @property {number} top The index of the first hit in the window.
 * @property {number[]} stacks The indexes of the hits whose stacks are open.
 * @property {string | null} picture The id of the picture in the viewer.
 * @property {number} index Of the hit that the viewer is at.
 * @property {number} depth How many steps back in the history the grid is.
 */
/** @typedef {Search & View} State */

export const DEFAULT_METHOD = "auto";

/** @type {Search} */
export const NO_SEARCH = {
  drawing: null,
  words: "",
  filter: "",
  terms: [],
  range: null,
  examples: [],
  method: DEFAULT_METHOD,
  options: {},
};
/** @type {View} */
export const FIRST_VIEW = { top: 0, stacks: [], picture: null, index: 0, depth: 0 };

/** Marks alone count too, although they make no sketch. @param {Drawing | null} drawing */
export const isDrawnOn = (drawing) => Boolean(drawing?.strokes?.length || drawing?.labels?.length);

export const SEARCH_PARTS = /** @type {(keyof Search)[]} */ (Object.keys(NO_SEARCH));
