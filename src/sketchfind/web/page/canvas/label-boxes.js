// Where a label's box goes: under a drag, around a drawn thing, or at a tap on nothing.

/** @import { Box, Drawing, Point, Size } from "./types.js" */
import { areaOf, boxAround, clipped, mapped, overlap, shifted } from "./boxes.js";
import { SMALLEST } from "./geometry.js";
import { thingAt, thingsIn } from "./things.js";

const USUAL_REACH = 90; // canvas units from the middle of a box that surrounds nothing
const SAME_BOX = 0.7; // the share of both that a label and the thing that it names have in common
const SIDES = ["left", "top", "right", "bottom"];

/**
 * After a drag of the box, of its name, of a corner such as "top left", or of no part, which draws it.
 * @param {Box} box @param {string} part @param {Point} shift @param {Size} canvas
 */
export function dragged(box, part, shift, canvas) {
  if (part === "box" || part === "name") return shifted(box, shift[0], shift[1], canvas);
  const corner = part || "bottom right";
  const pulled = mapped(box, (side, at) => (corner.includes(SIDES[at]) ? side + shift[at % 2] : side));
  const [left, top, right, bottom] = clipped(boxAround([pulled.slice(0, 2), pulled.slice(2)]), canvas);
  /** @type {Box} */
  const large = [left, top, Math.max(right, left + SMALLEST), Math.max(bottom, top + SMALLEST)];
  return shifted(large, 0, 0, canvas);
}

/** For a tap. @param {Drawing} drawing @param {Point} point */
export const boxAt = (drawing, point) =>
  thingAt(drawing, point) ?? shifted(boxAround([point], USUAL_REACH), 0, 0, drawing);

/** For the keyboard: the largest thing without a label, or else the middle. @param {Drawing} drawing */
export const nextBox = (drawing) =>
  thingsIn(drawing).find((thing) => labelAround(drawing, thing) < 0) ??
  boxAround([[drawing.width / 2, drawing.height / 2]], USUAL_REACH);

/** The index of the label that has about this box, or -1. @param {Drawing} drawing @param {Box} thing */
export const labelAround = ({ labels }, thing) =>
  labels.findIndex(({ box }) => overlap(box, thing) > SAME_BOX * Math.max(areaOf(box), areaOf(thing)));
