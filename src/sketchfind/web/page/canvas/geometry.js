// Measures and reshapes drawings. A drawing is never changed in place, so undo can keep the old one.

/** @import { Drawing, Stroke } from "../types.js" */
import { clamp } from "../dom.js";

export const LONG_SIDE = 800;
/** @type {Record<string, {width: number, height: number}>} */
export const SHAPES = {
  landscape: { width: LONG_SIDE, height: 600 },
  portrait: { width: 600, height: LONG_SIDE },
  square: { width: LONG_SIDE, height: LONG_SIDE },
};
const SMALLEST = 20;
const LARGEST = 3 * LONG_SIDE;

/** @param {number} value */
export const rounded = (value) => Math.round(value * 100) / 100;

/** Undefined for a drawing from a file with other proportions. @param {Drawing} drawing */
export function shapeOf({ width, height }) {
  return Object.keys(SHAPES).find(
    (name) => Math.abs(SHAPES[name].width / SHAPES[name].height - width / height) < 0.01,
  );
}

/** The box around all but the eraser's strokes, with its centre as x and y. @param {Stroke[]} strokes */
export function boundsOf(strokes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const stroke of strokes.filter(({ tool }) => tool !== "eraser")) {
    const reach = stroke.width / 2;
    for (const [x, y] of stroke.points) {
      left = Math.min(left, x - reach);
      right = Math.max(right, x + reach);
      top = Math.min(top, y - reach);
      bottom = Math.max(bottom, y + reach);
    }
  }
  if (left > right) return null;
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/** @param {Stroke[]} strokes @param {number} scale @param {number} dx @param {number} dy @returns {Stroke[]} */
function transformed(strokes, scale, dx, dy) {
  return strokes.map((stroke) => ({
    ...stroke,
    width: stroke.tool === "pen" ? stroke.width : Math.max(rounded(stroke.width * scale), 0.1),
    points: stroke.points.map(([x, y, ...rest]) => [
      rounded(x * scale + dx),
      rounded(y * scale + dy),
      ...rest,
    ]),
  }));
}

/**
 * Moved, and scaled about its centre, but never so far that it is lost.
 * @param {Drawing} drawing @param {number} dx @param {number} dy @param {number} scale @returns {Drawing}
 */
export function moved(drawing, dx, dy, scale = 1) {
  const box = boundsOf(drawing.strokes);
  if (!box) return drawing;
  const size = Math.max(box.width, box.height);
  const factor = clamp(scale, Math.min(1, SMALLEST / size), Math.max(1, LARGEST / size));
  const x = clamp(box.x + dx, 0, drawing.width);
  const y = clamp(box.y + dy, 0, drawing.height);
  return {
    ...drawing,
    strokes: transformed(drawing.strokes, factor, x - box.x * factor, y - box.y * factor),
  };
}

/**
 * On a canvas of another shape: unstretched, and shrunk only if it would not fit.
 * @param {Drawing} drawing @param {string} shape @returns {Drawing}
 */
export function reshaped(drawing, shape) {
  const { width, height } = SHAPES[shape];
  const [resized, box] = [{ ...drawing, width, height }, boundsOf(drawing.strokes)];
  if (!box) return resized;
  const scale = Math.min(1, width / box.width, height / box.height);
  const [reachX, reachY] = [(box.width * scale) / 2, (box.height * scale) / 2];
  const x = clamp((box.x * width) / drawing.width, reachX, width - reachX);
  const y = clamp((box.y * height) / drawing.height, reachY, height - reachY);
  return moved(resized, x - box.x, y - box.y, scale);
}

/** In the page's units, which the brush sizes assume. A file may use any. @param {Drawing} drawing */
export function normalised({ width, height, strokes }) {
  const scale = LONG_SIDE / Math.max(width, height);
  return { width: width * scale, height: height * scale, strokes: transformed(strokes, scale, 0, 0) };
}
