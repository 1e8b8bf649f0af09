// How a stroke marks a canvas, for the one that is shown and for the one that is measured.

/** @import { Stroke } from "./types.js" */
import { ringClosedBy } from "./rings.js";

/** @param {CanvasRenderingContext2D} context @param {Stroke} stroke */
export function prepare(context, stroke) {
  context.globalCompositeOperation = stroke.tool === "eraser" ? "destination-out" : "source-over";
  context.lineCap = context.lineJoin = "round";
  context.lineWidth = stroke.width;
}

/** If this stroke closes a ring. @param {CanvasRenderingContext2D} context @param {Stroke[]} strokes @param {number} index */
export function fillRing(context, strokes, index) {
  const ring = ringClosedBy(strokes, index);
  if (!ring) return;
  context.beginPath();
  for (const [x, y] of ring) context.lineTo(x, y);
  context.fillStyle = context.strokeStyle;
  context.fill();
}
