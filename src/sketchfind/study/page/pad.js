/** A canvas with one pen, for pointer and keyboard, that keeps each point's time. */

import { Palms } from "./shared/palms.js";

/** @typedef {[x: number, y: number, pressure: number, time: number]} Point */

const LONG_SIDE = 640;
const PEN_WIDTH = 4;
const SHARPNESS = 2;
const KEY_STEP = 16;
const USUAL_PRESSURE = 0.5;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pad {
  /** @type {Point[][]} */
  #strokes = [];
  /** @type {PointerEvent | "keyboard" | null} What began the stroke in progress. A second finger is ignored. */
  #holder = null;
  /** @type {[number, number] | null} Where the keyboard's pen is. */
  #cursor = null;
  #palms = new Palms();
  #startedAt = performance.now();
  #canvas;
  #width;
  #height;
  #maxPoints;
  #changed;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} aspect Width over height.
   * @param {number} maxPoints
   * @param {() => void} changed Called when a stroke is finished or removed.
   */
  constructor(canvas, aspect, maxPoints, changed) {
    this.#canvas = canvas;
    this.#maxPoints = maxPoints;
    this.#changed = changed;
    this.#width = Math.ceil(LONG_SIDE * Math.min(1, aspect));
    this.#height = Math.ceil(LONG_SIDE / Math.max(1, aspect));
    Object.assign(canvas, { width: SHARPNESS * this.#width, height: SHARPNESS * this.#height, tabIndex: 0 });
    canvas.addEventListener("pointerdown", (event) => {
      this.#watchForPalm(event);
      if (event.button !== 0 || this.#holder !== null || this.#palms.made(event)) return;
      canvas.setPointerCapture(event.pointerId);
      this.#cursor = null;
      this.#lower(event);
      this.#follow(event);
    });
    canvas.addEventListener("pointermove", (event) => {
      this.#watchForPalm(event);
      this.#follow(event);
    });
    canvas.addEventListener("lostpointercapture", (event) => this.#isDrawing(event) && this.#lift());
    canvas.addEventListener("keydown", (event) => this.#steer(event));
    canvas.addEventListener("blur", () => this.#holder === "keyboard" && this.#lift());
  }

  get milliseconds() {
    return Math.round(performance.now() - this.#startedAt);
  }

  /** As stroke JSON, or null while the canvas is blank. */
  get drawing() {
    const strokes = this.#strokes.map((points) => ({ points, width: PEN_WIDTH }));
    return strokes.length ? { width: this.#width, height: this.#height, strokes } : null;
  }

  undo() {
    this.#strokes.pop();
    this.#lift();
  }

  clear() {
    this.#strokes = [];
    this.#lift();
  }

  /** @param {PointerEvent} event */
  #isDrawing(event) {
    return this.#holder instanceof PointerEvent && this.#holder.pointerId === event.pointerId;
  }

  /** @param {PointerEvent} event */
  #watchForPalm(event) {
    const down = this.#holder instanceof PointerEvent ? this.#holder : undefined;
    if (this.#palms.exposes(event, down)) this.undo();
  }

  /** @param {PointerEvent | "keyboard"} holder */
  #lower(holder) {
    if (this.#isFull()) return;
    this.#holder = holder;
    this.#strokes.push([]);
  }

  #lift() {
    this.#holder = null;
    this.#paint();
    this.#changed();
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    if (!this.#isDrawing(event)) return;
    const box = this.#canvas.getBoundingClientRect();
    const x = ((event.clientX - box.left) * this.#width) / box.width;
    const y = ((event.clientY - box.top) * this.#height) / box.height;
    this.#extend(this.#onCanvas(x, y), event.pressure);
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== " ") return;
    event.preventDefault();
    const [x, y] = this.#cursor ?? [this.#width / 2, this.#height / 2];
    const [right, down] = arrow ?? [0, 0];
    this.#cursor = this.#onCanvas(x + KEY_STEP * right, y + KEY_STEP * down);
    if (!arrow && !event.repeat) this.#holder === null ? this.#lower("keyboard") : this.#lift();
    if (this.#holder === "keyboard") this.#extend(this.#cursor, USUAL_PRESSURE);
    else this.#paint();
  }

  /**
   * @param {[number, number]} place
   * @param {number} pressure
   */
  #extend([x, y], pressure) {
    if (!this.#isFull())
      this.#strokes.at(-1)?.push([x, y, Math.round(100 * pressure) / 100, this.milliseconds]);
    this.#paint();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {[number, number]}
   */
  #onCanvas(x, y) {
    /** @type {(value: number, limit: number) => number} */
    const within = (value, limit) => Math.round(10 * Math.min(Math.max(value, 0), limit)) / 10;
    return [within(x, this.#width), within(y, this.#height)];
  }

  #isFull() {
    return this.#strokes.reduce((count, points) => count + points.length, 0) >= this.#maxPoints;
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
      if (points[0]) context.moveTo(points[0][0] - 0.1, points[0][1]);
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
