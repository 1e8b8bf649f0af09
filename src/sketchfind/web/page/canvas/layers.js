// Paints strokes. Each brush has its own canvas, so colour lies under the lines and a mark that crosses
// itself stays evenly translucent.

/** @import { Drawing, Point, Stroke } from "./types.js" */
import { clamp, contextOf, make } from "../dom.js";
import { fillRing, prepare } from "./brushes.js";

const BOTTOM_TO_TOP = ["paint", "empty", "focus", "pen"];
const INK = "#1d1f2b";
const HIGHLIGHT = "#ffc400";

export class Layers {
  #contexts = new Map(BOTTOM_TO_TOP.map((tool) => [tool, contextOf(make("canvas", { className: tool }))]));
  #hatching = hatching();

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
    holder.prepend(...[...this.#contexts.values()].map(({ canvas }) => canvas));
  }

  /** Paints it all anew, with one canvas pixel for each of the screen's. @param {Drawing} drawing */
  show(drawing) {
    const { width, height } = this.holder.getBoundingClientRect();
    for (const context of this.#contexts.values()) {
      const { canvas } = context;
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
      context.scale(canvas.width / drawing.width, canvas.height / drawing.height);
    }
    for (const index of drawing.strokes.keys()) this.finish(drawing.strokes, index, 0);
  }

  /** Paints the rest of a stroke, and the ring that it may close. @param {Stroke[]} strokes @param {number} index @param {number} from */
  finish(strokes, index, from) {
    this.add(strokes[index], from, true);
    const marks = this.#contexts.get("focus");
    if (marks) fillRing(marks, strokes, index);
  }

  /**
   * Paints a stroke from one of its points on. An unfinished one stops half a step short, where the next
   * curve will join it.
   * @param {Stroke} stroke
   */
  add(stroke, from = 0, finished = false) {
    const { tool, points } = stroke;
    for (const [layer, context] of this.#contexts) {
      if (tool !== layer && tool !== "eraser") continue;
      prepare(context, stroke);
      context.strokeStyle = {
        pen: INK,
        eraser: INK,
        focus: HIGHLIGHT,
        empty: this.#hatching,
        paint: stroke.colour,
      }[tool];
      for (let index = from; index < points.length + Number(finished); index++) {
        const at = (/** @type {number} */ back) => points[clamp(index - back, 0, points.length - 1)];
        if (tool === "pen") context.lineWidth = clamp(stroke.width, 3, 6) * (0.5 + (at(1)[2] ?? 0.5));
        curve(context, at(2), at(1), at(0));
      }
    }
  }
}

/**
 * From halfway to a point to halfway past it. Long steps, as in a polygon from a file, keep their corner.
 * @param {CanvasRenderingContext2D} context @param {Point} before @param {Point} point @param {Point} after
 */
function curve(context, before, [x, y], after) {
  const isCorner = Math.hypot(x - before[0], y - before[1]) + Math.hypot(x - after[0], y - after[1]) > 60;
  context.beginPath();
  context.moveTo((before[0] + x) / 2, (before[1] + y) / 2);
  if (isCorner) context.lineTo(x, y);
  context.quadraticCurveTo(x, y, (after[0] + x) / 2 + 0.01, (after[1] + y) / 2); // a tap needs some length
  context.stroke();
}

function hatching() {
  const context = contextOf(make("canvas", { width: 14, height: 14 }));
  context.fillStyle = "#d5dbe6";
  context.fillRect(0, 0, 14, 14);
  context.strokeStyle = "#6b7894";
  context.lineWidth = 2;
  context.stroke(new Path2D("M-7 14L14 -7M0 21L21 0"));
  return context.createPattern(context.canvas, "repeat") ?? context.fillStyle;
}
