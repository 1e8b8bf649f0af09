// What the canvas works on. A drawing is never changed in place, so undo can keep the old one.

/** @import * as schema from "../schema.js" */

/** @typedef {schema.Stroke} Stroke */
/** @typedef {Stroke["tool"]} Brush */
/** @typedef {Brush | "label" | "move"} Tool */
/** @typedef {number[]} Point x, y, then optionally pressure and time */
/** @typedef {schema.Label} Label */
/** @typedef {Label["box"]} Box left, top, right and bottom */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {{scale: number, dx: number, dy: number}} Transform Scaled about the origin, then shifted. */
/**
 * @typedef {object} Notes What the page keeps with a drawing, beyond stroke JSON.
 * @property {schema.ReadDrawing["options"]} [ticked] On the printed sheet that the drawing came from.
 * @property {Size & Transform & {strokes: number}} [home] The canvas that the first `strokes` were drawn on,
 *   and how they were fitted from there to this one.
 */
/** @typedef {schema.Drawing & Notes} Drawing */

export {};
