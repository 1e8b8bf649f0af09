// The drawing with its undo history.

/** @import { Drawing } from "./types.js" */
import { blank, SHAPES } from "./geometry.js";

const MOST_STEPS = 200;
const ONE_GESTURE_MS = 700;

/** Sends `change`, and before it `replace` when the whole drawing gives way to another. */
export class DrawingHistory extends EventTarget {
  current = blank(SHAPES.landscape);
  /** @type {Drawing[]} */ past = [];
  /** @type {Drawing[]} */ future = [];
  #lastNudge = -Infinity;

  /** @param {Drawing} drawing */
  commit(drawing) {
    if (drawing === this.current) return;
    this.past = [...this.past.slice(-MOST_STEPS), this.current];
    this.future = [];
    this.#become(drawing);
  }

  /** Like `commit`, but a quick run of them, as from a wheel, is one step. @param {Drawing} drawing */
  nudge(drawing) {
    if (drawing === this.current) return;
    if (performance.now() - this.#lastNudge < ONE_GESTURE_MS) this.#become(drawing);
    else this.commit(drawing);
    this.#lastNudge = performance.now();
  }

  /** Like `commit`, for a drawing that is no edit of the last. @param {Drawing} drawing */
  replace(drawing) {
    this.dispatchEvent(new Event("replace"));
    this.commit(drawing);
  }

  /** Shows a drawing that was stored, as one step, or a blank canvas if it is none. @param {unknown} stored */
  restore(stored) {
    const drawing = checked(stored);
    if (JSON.stringify(drawing) !== JSON.stringify(this.current)) this.commit(drawing);
  }

  undo() {
    this.#step(this.past, this.future);
  }

  redo() {
    this.#step(this.future, this.past);
  }

  /** @param {Drawing[]} from @param {Drawing[]} to */
  #step(from, to) {
    const drawing = from.pop();
    if (!drawing) return;
    to.push(this.current);
    this.#become(drawing);
  }

  /** @param {Drawing} drawing */
  #become(drawing) {
    this.current = drawing;
    this.#lastNudge = -Infinity;
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {any} saved @returns {Drawing} */
function checked(saved) {
  const isPoint = (/** @type {any} */ point) => point?.length >= 2 && point.every?.(Number.isFinite);
  const isStroke = (/** @type {any} */ each) =>
    each?.width > 0 && each.points?.length && each.points.every?.(isPoint);
  const isLabel = (/** @type {any} */ each) =>
    typeof each?.text === "string" && isPoint(each.box) && each.box.length === 4;
  const labels = saved?.labels ?? []; // drawings from before labels have none
  const usable =
    saved?.width > 0 && saved.height > 0 && saved.strokes?.every?.(isStroke) && labels.every?.(isLabel);
  return usable ? { ...saved, labels } : blank(SHAPES.landscape);
}
