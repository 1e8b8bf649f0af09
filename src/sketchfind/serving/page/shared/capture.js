// Turns a mouse, a pen or a finger on an element into strokes. The search page and the study's page both use
// it, so that a study collects the strokes that a search would get.

import { Palms } from "./palms.js";

/**
 * @typedef {object} Trace One pointer's way from touching down to lifting.
 * @property {PointerEvent} down What began it.
 * @property {boolean} erasing Whether it is made with the pen's eraser end.
 * @property {number[][]} points x and y in the canvas's units, then a pen's pressure.
 */
/**
 * @typedef {object} Surface What the strokes are drawn on.
 * @property {() => number} width Of the canvas, in its own units.
 * @property {(trace: Trace) => boolean} begin Gets the first point. Returning false ignores the stroke.
 * @property {(trace: Trace, from: number) => void} extend The points from index `from` on are new.
 * @property {(trace: Trace) => void} end
 * @property {(trace: Trace) => void} discard Called instead of `end` when the stroke was a resting hand.
 * @property {number} [startedAt] With this `performance.now()`, every point has a pressure and its time since then.
 */

export const USUAL_PRESSURE = 0.5; // what browsers report for a pointer that cannot measure it
const ERASER_END = 32; // in PointerEvent.buttons
const LEAST_STEP = 0.7; // canvas units; smaller steps are the tremor of a resting pen
const LEAST_POINTS_IF_CANCELLED = 3;

export class StrokeCapture {
  /** The stroke in progress. A second pointer is ignored meanwhile. @type {Trace | null} */
  trace = null;
  #palms = new Palms();
  #element;
  #surface;

  /** @param {HTMLElement} element It needs `touch-action: none`. @param {Surface} surface */
  constructor(element, surface) {
    this.#element = element;
    this.#surface = surface;
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
      element.addEventListener(type, (event) => this.#lift(event));
    }
    element.addEventListener("contextmenu", (event) => event.preventDefault());
    // Without this, iPadOS takes quick pen strokes for handwriting or a text selection.
    element.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), {
      passive: false,
    });
  }

  /** Where these events are on the canvas. @param {PointerEvent[]} events */
  pointsOf(events) {
    const { left, top, width } = this.#element.getBoundingClientRect();
    const scale = this.#surface.width() / width;
    const { startedAt } = this.#surface;
    return events.map(({ clientX, clientY, pointerType, pressure, timeStamp }) => {
      const point = [(clientX - left) * scale, (clientY - top) * scale];
      if (pointerType === "pen") point.push(pressure);
      if (startedAt !== undefined) {
        point[2] ??= USUAL_PRESSURE;
        point[3] = Math.max(0, Math.round(timeStamp - startedAt));
      }
      return point.map((value) => Math.round(value * 100) / 100);
    });
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#watchForPalm(event);
    const erasing = Boolean(event.buttons & ERASER_END);
    if (this.trace || this.#palms.made(event) || (event.button !== 0 && !erasing)) return;
    const trace = { down: event, erasing, points: this.pointsOf([event]) };
    if (!this.#surface.begin(trace)) return;
    this.#element.setPointerCapture(event.pointerId);
    this.trace = trace;
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    this.#watchForPalm(event);
    if (this.trace?.down.pointerId !== event.pointerId) return;
    const coalesced = event.getCoalescedEvents?.() ?? []; // missing on plain http
    const { points } = this.trace;
    const from = points.length;
    for (const point of this.pointsOf(coalesced.length ? coalesced : [event])) {
      const [x, y] = points[points.length - 1];
      if (Math.hypot(point[0] - x, point[1] - y) >= LEAST_STEP) points.push(point);
    }
    if (points.length > from) this.#surface.extend(this.trace, from);
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    this.#watchForPalm(event);
    if (this.trace?.down.pointerId !== event.pointerId) return;
    // The system cancels a touch that it finds to be a palm. Any real stroke is kept.
    const cancelled = event.type === "pointercancel" && event.pointerType === "touch";
    this.#finish(cancelled && this.trace.points.length < LEAST_POINTS_IF_CANCELLED ? "discard" : "end");
  }

  /** @param {PointerEvent} event */
  #watchForPalm(event) {
    if (this.#palms.exposes(event, this.trace?.down)) this.#finish("discard");
  }

  /** @param {"end" | "discard"} how */
  #finish(how) {
    const { trace } = this;
    this.trace = null;
    if (trace) this.#surface[how](trace);
  }
}
