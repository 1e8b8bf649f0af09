// What is left of the strokes after erasing. Only pixels can tell, so they are painted on a small canvas.

/** @import { Box, Drawing, Point, Stroke } from "./types.js" */
import { contextOf, make } from "../dom.js";
import { boxAround, mapped, sizeOf, union } from "./boxes.js";
import { fillRing, prepare } from "./brushes.js";

const PROBE_SIDE = 400; // pixels, as on the server
const OPAQUE = 120; // alpha, of 255
const BLANK_PROBE_SIDE = 200;
const SPECK_PIXELS = 4; // at that size, the server takes less than this for dirt

const context = contextOf(make("canvas"), { willReadFrequently: true });

/** The strokes as a mask over one region of the canvas. */
export class Probe {
  /** @param {Stroke[]} strokes @param {Box} region */
  constructor(strokes, region, side = PROBE_SIDE) {
    const { width, height } = sizeOf(region);
    const scale = side / Math.max(width, height);
    Object.assign(context.canvas, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
    context.setTransform(scale, 0, 0, scale, -region[0] * scale, -region[1] * scale);
    strokes.forEach((stroke, index) => {
      prepare(context, stroke);
      if (stroke.tool === "pen") context.lineWidth = side / BLANK_PROBE_SIDE / scale;
      context.beginPath();
      context.moveTo(stroke.points[0][0] + 0.01, stroke.points[0][1]); // a tap needs some length
      for (const [x, y] of stroke.points) context.lineTo(x, y);
      context.stroke();
      fillRing(context, strokes, index);
    });
    this.image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    this.region = region;
    this.scale = scale;
  }

  /** @param {Point} point */
  shows(point) {
    const { data, width, height } = this.image;
    const [x, y] = [0, 1].map((axis) => Math.floor((point[axis] - this.region[axis]) * this.scale));
    return x >= 0 && x < width && y >= 0 && y < height && data[4 * (y * width + x) + 3] > OPAQUE;
  }

  /** The inked pixels, up to a number. */
  pixels(most = Infinity) {
    const [{ data, width }, found] = [this.image, /** @type {Point[]} */ ([])];
    for (let at = 0; 4 * at < data.length && found.length < most; at++) {
      if (data[4 * at + 3] > OPAQUE) found.push([at % width, Math.floor(at / width)]);
    }
    return found;
  }
}

/** Whether no line, colour or label is left to search by. @param {Drawing} drawing */
export function isBlank({ width, height, strokes, labels }) {
  if (labels.length) return false;
  const searched = strokes.filter(({ tool }) => tool !== "empty" && tool !== "focus");
  const probe = new Probe(searched, [0, 0, width, height], BLANK_PROBE_SIDE);
  return probe.pixels(SPECK_PIXELS).length < SPECK_PIXELS;
}

/** A move asks at every step. @type {WeakMap<Stroke[], Box | null>} */
const measured = new WeakMap();

/** The box around what shows of the strokes, on the canvas or off it. @param {Stroke[]} strokes */
export function boundsOfStrokes(strokes) {
  if (!measured.has(strokes)) measured.set(strokes, measure(strokes));
  return measured.get(strokes) ?? null;
}

/** @param {Stroke[]} strokes */
function measure(strokes) {
  const marks = strokes.filter(({ tool }) => tool !== "eraser");
  const all = union(marks.map(({ points, width }) => boxAround(points, width / 2)));
  if (!all || marks.length === strokes.length) return all;
  const probe = new Probe(strokes, all);
  const pixels = probe.pixels();
  if (!pixels.length) return null;
  return mapped(boxAround(pixels, 0.5), (side, at) => all[at % 2] + (side + 0.5) / probe.scale);
}
