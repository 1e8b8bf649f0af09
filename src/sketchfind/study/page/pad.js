/** A canvas with one pen, for pointer and keyboard, that keeps each point's time. */

import { StrokeCapture, USUAL_PRESSURE } from "./shared/capture.js";

/** @typedef {number[][]} Points Each is x, y, pressure and time. */

const LONG_SIDE = 640;
const PEN_WIDTH = 4;
const SHARPNESS = 2; // canvas pixels a unit, for dense screens
const KEY_STEP = 16;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pad {
  /** @type {Points[]} */
  #strokes;
  /** What each "Clear" took away. @type {Points[][]} */
  #cleared = [];
  /** The keyboard's stroke in progress. @type {Points | null} */
  #typed = null;
  /** Where the keyboard's pen is. @type {[number, number] | null} */
  #cursor = null;
  #startedAt;
  #canvas;
  #width;
  #height;
  #maxPoints;
  #changed;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} aspect Width over height.
   * @param {number} maxPoints
   * @param {import("./server.js").Draft | null} draft Its strokes and its clock go on.
   * @param {() => void} changed Called when a stroke is finished or removed.
   */
  constructor(canvas, aspect, maxPoints, draft, changed) {
    this.#canvas = canvas;
    this.#maxPoints = maxPoints;
    this.#changed = changed;
    this.#strokes = draft?.drawing?.strokes.map((stroke) => stroke.points) ?? [];
    this.#startedAt = performance.now() - (draft?.milliseconds ?? 0);
    this.#width = Math.ceil(LONG_SIDE * Math.min(1, aspect));
    this.#height = Math.ceil(LONG_SIDE / Math.max(1, aspect));
    Object.assign(canvas, { width: SHARPNESS * this.#width, height: SHARPNESS * this.#height, tabIndex: 0 });
    new StrokeCapture(canvas, {
      width: () => this.#width,
      startedAt: this.#startedAt,
      begin: ({ erasing, points }) => {
        this.#cursor = null;
        return !erasing && !this.#typed && this.#lower(points);
      },
      extend: ({ points }) => this.#grown(points),
      end: () => this.#lift(),
      discard: ({ points }) => {
        this.#strokes = this.#strokes.filter((each) => each !== points);
        this.#lift();
      },
    });
    canvas.addEventListener("keydown", (event) => this.#steer(event));
    canvas.addEventListener("blur", () => this.#typed && this.#lift());
    this.#paint();
  }

  /** Spent on this drawing, without the time between sittings. */
  get milliseconds() {
    return Math.round(performance.now() - this.#startedAt);
  }

  /** As stroke JSON, or null while the canvas is blank. */
  get drawing() {
    const strokes = this.#strokes.map((points) => ({ points: [...points], width: PEN_WIDTH }));
    return strokes.length ? { width: this.#width, height: this.#height, strokes } : null;
  }

  get canUndo() {
    return this.#strokes.length + this.#cleared.length > 0;
  }

  /** How many more points it takes. */
  get room() {
    return this.#strokes.reduce((left, points) => left - points.length, this.#maxPoints);
  }

  undo() {
    if (!this.#strokes.pop()) this.#strokes = this.#cleared.pop() ?? [];
    this.#lift();
  }

  clear() {
    this.#cleared.push(this.#strokes);
    this.#strokes = [];
    this.#lift();
  }

  /** @param {Points} points @returns {boolean} Whether there was room. */
  #lower(points) {
    if (this.room < 1) return false;
    this.#strokes.push(points);
    this.#paint();
    return true;
  }

  /** @param {Points} points */
  #grown(points) {
    points.length += Math.min(0, this.room);
    this.#paint();
  }

  #lift() {
    this.#typed = null;
    this.#paint();
    this.#changed();
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== " ") return;
    event.preventDefault();
    const [x, y] = this.#cursor ?? [this.#width / 2, this.#height / 2];
    const [right, down] = arrow ?? [0, 0];
    /** @type {(value: number, limit: number) => number} */
    const within = (value, limit) => Math.min(Math.max(value, 0), limit);
    this.#cursor = [within(x + KEY_STEP * right, this.#width), within(y + KEY_STEP * down, this.#height)];
    const points = [[...this.#cursor, USUAL_PRESSURE, this.milliseconds]];
    if (arrow) this.#typed?.push(...points);
    else if (event.repeat) return;
    else if (this.#typed) this.#lift();
    else if (this.#lower(points)) this.#typed = points;
    this.#grown(this.#typed ?? []);
  }

  #paint() {
    const context = this.#canvas.getContext("2d");
    if (!context) return;
    context.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
    context.clearRect(0, 0, this.#width, this.#height);
    Object.assign(context, {
      lineWidth: PEN_WIDTH,
      lineCap: "round",
      lineJoin: "round",
      fillStyle: "#1f5fa8",
    });
    for (const points of this.#strokes) {
      context.beginPath();
      // A line of no length is not painted, and a single tap must leave a dot.
      context.moveTo(points[0][0] - 0.1, points[0][1]);
      for (const [x, y] of points) context.lineTo(x, y);
      context.stroke();
    }
    if (this.#cursor) {
      context.beginPath();
      context.arc(...this.#cursor, 2 * PEN_WIDTH, 0, 2 * Math.PI);
      context.fill();
    }
  }
}
