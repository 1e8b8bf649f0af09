// Moves, scales and reshapes drawings.

/** @import { Box, Drawing, Size, Transform } from "./types.js" */
import { clamp } from "../dom.js";
import { centreOf, clipped, mapped, sizeOf, union } from "./boxes.js";
import { boundsOfStrokes } from "./visible.js";

const LONG_SIDE = 800;
/** @type {Record<string, Size>} */
export const SHAPES = {
  landscape: { width: LONG_SIDE, height: 600 },
  portrait: { width: 600, height: LONG_SIDE },
  square: { width: LONG_SIDE, height: LONG_SIDE },
};
export const SMALLEST = 20; // canvas units: anything smaller is hard to get hold of again
const LARGEST = 3 * LONG_SIDE;

/** @param {number} value */
export const rounded = (value) => Math.round(value * 100) / 100;

/** @param {Size} size @returns {Drawing} */
export const blank = ({ width, height }) => ({ width, height, strokes: [], labels: [] });

/** Without what only the page keeps. @param {Drawing} drawing */
export const asStrokeJson = ({ width, height, strokes, labels }) => ({ width, height, strokes, labels });

/** Undefined for a drawing from a file with other proportions. @param {Size} size */
export function shapeOf({ width, height }) {
  return Object.keys(SHAPES).find(
    (name) => Math.abs(SHAPES[name].width / SHAPES[name].height - width / height) < 0.01,
  );
}

/** The box around the labels and what shows of the strokes. @param {Drawing} drawing */
export const boundsOf = ({ strokes, labels }) =>
  union([boundsOfStrokes(strokes), ...labels.map(({ box }) => box)]);

/** With a part of it on the canvas, as the server demands of a label. @param {Box} box @param {Size} canvas @returns {Box} */
export function heldOn([left, top, right, bottom], { width, height }) {
  const [x, y] = [Math.min(left, width - SMALLEST), Math.min(top, height - SMALLEST)];
  return mapped([x, y, Math.max(right, SMALLEST, x + 1), Math.max(bottom, SMALLEST, y + 1)], rounded);
}

/** @param {Box} box @param {Transform} transform */
const transformedBox = (box, { scale, dx, dy }) =>
  mapped(box, (side, at) => side * scale + (at % 2 ? dy : dx));

/** @param {Drawing} drawing @param {Transform} transform @param {Size} canvas @returns {Drawing} */
function transformed(drawing, transform, canvas = drawing) {
  const { scale, dx, dy } = transform;
  const strokes = drawing.strokes.map((stroke) => ({
    ...stroke,
    width: stroke.tool === "pen" ? stroke.width : Math.max(rounded(stroke.width * scale), 0.1),
    points: stroke.points.map(([x, y, ...rest]) => [
      rounded(x * scale + dx),
      rounded(y * scale + dy),
      ...rest,
    ]),
  }));
  const labels = drawing.labels.map(({ text, box }) => ({
    text,
    box: heldOn(transformedBox(box, transform), canvas),
  }));
  return { width: canvas.width, height: canvas.height, strokes, labels, ticked: drawing.ticked };
}

/** Scales a box about its centre, and puts that at x and y. @param {Box} box @param {number} scale @param {number} x @param {number} y */
function placing(box, scale, x, y) {
  const centre = centreOf(box);
  return { scale, dx: x - centre[0] * scale, dy: y - centre[1] * scale };
}

/**
 * Moved, and scaled about its centre, but never so far that it is lost.
 * @param {Drawing} drawing @param {number} dx @param {number} dy @param {number} scale @returns {Drawing}
 */
export function moved(drawing, dx, dy, scale = 1) {
  const box = boundsOf(drawing);
  if (!box) return drawing;
  const size = Math.max(sizeOf(box).width, sizeOf(box).height);
  const factor = clamp(scale, Math.min(1, SMALLEST / size), Math.max(1, LARGEST / size));
  const [x, y] = centreOf(box);
  return transformed(
    drawing,
    placing(box, factor, clamp(x + dx, 0, drawing.width), clamp(y + dy, 0, drawing.height)),
  );
}

/**
 * On a canvas of another shape: unstretched, and shrunk only if it would not fit. It is fitted from the canvas
 * that it was drawn on, so that trying other shapes and coming back changes nothing.
 * @param {Drawing} drawing @param {string} shape @returns {Drawing}
 */
export function reshaped(drawing, shape) {
  const { width, height, strokes, labels } = drawing;
  const home = drawing.home ?? { width, height, scale: 1, dx: 0, dy: 0, strokes: strokes.length };
  const back = { scale: 1 / home.scale, dx: -home.dx / home.scale, dy: -home.dy / home.scale };
  const atHome = (/** @type {Box | null} */ box) => box && transformedBox(box, back);
  const all = atHome(boundsOf(drawing));
  const canvas = SHAPES[shape];
  if (!all) return { ...blank(canvas), ticked: drawing.ticked };
  // What ran off the first canvas was never part of the picture, but all that has been added since must fit.
  const added = drawing.home
    ? atHome(boundsOf({ ...drawing, strokes: strokes.slice(home.strokes), labels }))
    : null;
  const box = union([clipped(all, home), added]) ?? all;
  const fit = fitting(box, home, canvas);
  const change = {
    scale: fit.scale * back.scale,
    dx: fit.dx + fit.scale * back.dx,
    dy: fit.dy + fit.scale * back.dy,
  };
  return { ...transformed(drawing, change, canvas), home: { ...home, ...fit } };
}

/** Puts a box at the same place on another canvas, and wholly on it. @param {Box} box @param {Size} from @param {Size} to */
function fitting(box, from, to) {
  const [{ width, height }, [x, y]] = [sizeOf(box), centreOf(box)];
  const scale = Math.min(1, to.width / width, to.height / height);
  const [reachX, reachY] = [(width * scale) / 2, (height * scale) / 2];
  return placing(
    box,
    scale,
    clamp((x * to.width) / from.width, reachX, to.width - reachX),
    clamp((y * to.height) / from.height, reachY, to.height - reachY),
  );
}

/** In the page's units, which the brush sizes assume. A file may use any. @param {Drawing} drawing */
export function normalised(drawing) {
  const scale = LONG_SIDE / Math.max(drawing.width, drawing.height);
  const canvas = { width: drawing.width * scale, height: drawing.height * scale };
  return transformed(drawing, { scale, dx: 0, dy: 0 }, canvas);
}
