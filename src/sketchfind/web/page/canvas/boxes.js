// Arithmetic on boxes of left, top, right and bottom.

/** @import { Box, Point, Size } from "./types.js" */
import { clamp } from "../dom.js";

/** @param {Point[]} points @returns {Box} */
export function boxAround(points, margin = 0) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [
      Math.min(left, x),
      Math.min(top, y),
      Math.max(right, x),
      Math.max(bottom, y),
    ];
  }
  return [left - margin, top - margin, right + margin, bottom + margin];
}

/** Null if there are none. @param {(Box | null)[]} boxes */
export function union(boxes) {
  const corners = boxes.flatMap((box) => (box ? [box.slice(0, 2), box.slice(2)] : []));
  return corners.length ? boxAround(corners) : null;
}

/** @param {Box} box */
export const sizeOf = ([left, top, right, bottom]) => ({ width: right - left, height: bottom - top });

/** @param {Box} box */
export const centreOf = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

/** @param {Box} box */
export const areaOf = ([left, top, right, bottom]) => Math.max(right - left, 0) * Math.max(bottom - top, 0);

/** The area that both cover. @param {Box} one @param {Box} other */
export const overlap = (one, other) =>
  areaOf(mapped(one, (side, at) => (at < 2 ? Math.max : Math.min)(side, other[at])));

/** @param {Box} box @param {Point} point */
export const contains = ([left, top, right, bottom], [x, y]) =>
  left <= x && x <= right && top <= y && y <= bottom;

/** The part on a canvas. @param {Box} box @param {Size} canvas */
export const clipped = (box, { width, height }) =>
  mapped(box, (side, at) => clamp(side, 0, at % 2 ? height : width));

/** Shifted, but not off a canvas. @param {Box} box @param {number} dx @param {number} dy @param {Size} canvas */
export function shifted(box, dx, dy, { width, height }) {
  const shift = [clamp(dx, -box[0], width - box[2]), clamp(dy, -box[1], height - box[3])];
  return mapped(box, (side, at) => side + shift[at % 2]);
}

/** @param {Box} box @param {(side: number, at: number) => number} change */
export const mapped = (box, change) => /** @type {Box} */ (box.map(change));

/** Sets `--left`, `--top`, `--right` and `--bottom`, from 0 to 100. @param {HTMLElement} element @param {Box} box @param {Size} canvas */
export function place(element, box, { width, height }, prefix = "") {
  ["left", "top", "right", "bottom"].forEach((side, at) => {
    element.style.setProperty(`--${prefix}${side}`, String((100 * box[at]) / (at % 2 ? height : width)));
  });
}

/** @param {Point} one @param {Point} other */
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
