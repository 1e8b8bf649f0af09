// Types that several parts share. Those of the HTTP API are in schema.js, which `npm run check` generates.

/** @import * as schema from "./schema.js" */

/** @typedef {schema.Routes["POST /api/search"]["body"]} Query */
/** @typedef {schema.Hit} Hit */
/** @typedef {schema.Explanation} Explanation */
/** @typedef {schema.ReadDrawing} ReadDrawing */
/** @typedef {boolean | number | string | number[]} OptionValue */

/** @typedef {schema.Stroke} Stroke */
/** @typedef {Stroke["tool"]} Brush */
/** @typedef {Brush | "move"} Tool */
/** @typedef {number[]} Point x, y, then optionally pressure and time */
/** @typedef {{width: number, height: number, strokes: Stroke[]}} Drawing */

export {};
