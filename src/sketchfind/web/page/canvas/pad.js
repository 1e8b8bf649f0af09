// Turns a mouse, a pen or fingers on the canvas into strokes and moves.

/** @import { Drawing, Stroke } from "../types.js" */
/** @import { DrawingHistory } from "./history.js" */
/** @import { Toolbar } from "./toolbar.js" */
import { byId } from "../dom.js";
import { Palms } from "../shared/palms.js";
import { moved, rounded } from "./geometry.js";
import { Layers } from "./layers.js";
import { Move, showSelection } from "./mover.js";

const ERASER_END = 32; // in PointerEvent.buttons
const LEAST_STEP = 0.7;
/** @type {Record<string, [number, number, number]>} */
const NUDGES = {
  ArrowLeft: [-10, 0, 1],
  ArrowRight: [10, 0, 1],
  ArrowUp: [0, -10, 1],
  ArrowDown: [0, 10, 1],
  "+": [0, 0, 1.05],
  "=": [0, 0, 1.05],
  "-": [0, 0, 1 / 1.05],
};

export class Pad {
  #element = byId("pad");
  #layers = new Layers(this.#element);
  /** @type {{stroke: Stroke, down: PointerEvent} | null} */
  #live = null;
  /** @type {Move | null} */
  #move = null;
  /** What the layers show, apart from the live stroke. @type {Drawing | null} */
  #painted = null;
  #palms = new Palms();

  /** @param {DrawingHistory} history @param {Toolbar} toolbar */
  constructor(history, toolbar) {
    this.history = history;
    this.toolbar = toolbar;
    const pad = this.#element;
    pad.addEventListener("pointerdown", (event) => this.#press(event));
    pad.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
      pad.addEventListener(type, (event) => this.#lift(event));
    }
    pad.addEventListener("contextmenu", (event) => event.preventDefault());
    // Without this, iPadOS takes quick pen strokes for handwriting or a text selection.
    pad.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), {
      passive: false,
    });
    pad.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    pad.addEventListener("keydown", (event) => this.#pressKey(event));
    history.addEventListener("change", () => this.#painted !== history.current && this.#repaint());
    toolbar.addEventListener("change", () => this.#decorate(history.current));
    new ResizeObserver(() => this.#repaint()).observe(pad);
    this.#followDensity();
  }

  get inUse() {
    return Boolean(this.#live || this.#move);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#watchForPalm(event);
    const erasing = Boolean(event.buttons & ERASER_END);
    if (this.#palms.made(event) || this.#live || (event.button !== 0 && !erasing)) return;
    this.#element.setPointerCapture(event.pointerId);
    const tool = erasing ? "eraser" : this.toolbar.tool;
    const [point] = this.#pointsOf([event]);
    if (tool === "move") {
      this.#move ??= new Move(
        this.history.current,
        byId("selection").contains(/** @type {Node} */ (event.target)),
      );
      this.#move.press(event.pointerId, point);
    } else {
      this.#live = { stroke: { ...this.toolbar.brush(tool), points: [point] }, down: event };
      this.#layers.add(this.#live.stroke, 0, false);
      byId("invitation").hidden = true;
    }
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    this.#watchForPalm(event);
    this.#outlineBrush(event);
    if (this.#move?.fingers.has(event.pointerId)) {
      this.#move.drag(event.pointerId, this.#pointsOf([event])[0]);
      this.#repaint();
    }
    if (this.#live?.down.pointerId !== event.pointerId) return;
    const coalesced = event.getCoalescedEvents?.() ?? []; // missing on plain http
    const { stroke } = this.#live;
    const from = stroke.points.length;
    for (const point of this.#pointsOf(coalesced.length ? coalesced : [event])) {
      const [x, y] = stroke.points[stroke.points.length - 1];
      if (Math.hypot(point[0] - x, point[1] - y) >= LEAST_STEP) stroke.points.push(point);
    }
    this.#layers.add(stroke, from, false);
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    this.#watchForPalm(event);
    const move = this.#move;
    move?.lift(event.pointerId);
    if (move && !move.fingers.size) {
      this.#move = null;
      this.history.commit(move.result);
    }
    if (this.#live?.down.pointerId !== event.pointerId) return;
    const { stroke } = this.#live;
    // The system cancels a touch that it finds to be a palm. Any real stroke is kept.
    const rested =
      event.type === "pointercancel" && event.pointerType === "touch" && stroke.points.length < 3;
    const { current } = this.history;
    if (rested || (stroke.tool === "eraser" && !current.strokes.length)) return this.#discard();
    this.#live = null;
    this.#layers.add(stroke, stroke.points.length);
    this.#painted = { ...current, strokes: [...current.strokes, stroke] };
    this.history.commit(this.#painted);
  }

  /** @param {PointerEvent} event */
  #watchForPalm(event) {
    if (this.#palms.exposes(event, this.#live?.down)) this.#discard();
  }

  #discard() {
    this.#live = null;
    this.#repaint();
  }

  /** @param {PointerEvent[]} events */
  #pointsOf(events) {
    const { left, top, width } = this.#element.getBoundingClientRect();
    const scale = this.history.current.width / width;
    return events.map(({ clientX, clientY, pointerType, pressure }) =>
      [(clientX - left) * scale, (clientY - top) * scale, ...(pointerType === "pen" ? [pressure] : [])].map(
        rounded,
      ),
    );
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    if (this.toolbar.tool !== "move") return;
    event.preventDefault();
    this.history.nudge(moved(this.history.current, 0, 0, 1.001 ** -event.deltaY));
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    if (!(event.key in NUDGES) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.history.nudge(moved(this.history.current, ...NUDGES[event.key]));
  }

  /** @param {PointerEvent} event */
  #outlineBrush({ clientX, clientY }) {
    const { tool } = this.toolbar;
    if (tool === "pen" || tool === "move") return;
    const { left, top, width } = this.#element.getBoundingClientRect();
    const { style } = byId("brush-outline");
    style.width = `${(this.toolbar.brush(tool).width * width) / this.history.current.width}px`;
    style.translate = `calc(${clientX - left}px - 50%) calc(${clientY - top}px - 50%)`;
  }

  #repaint() {
    const drawing = this.#move?.result ?? this.history.current;
    this.#element.style.setProperty("--aspect", String(drawing.width / drawing.height));
    this.#layers.show(drawing);
    if (this.#live) this.#layers.add(this.#live.stroke, 0, false);
    this.#painted = drawing;
    this.#decorate(drawing);
  }

  /** @param {Drawing} drawing */
  #decorate(drawing) {
    this.#element.dataset.tool = this.toolbar.tool;
    byId("invitation").hidden = drawing.strokes.length > 0 || this.inUse;
    showSelection(this.toolbar.tool === "move" ? drawing : null);
  }

  /** The density changes when the window moves to another screen. */
  #followDensity() {
    this.#repaint();
    const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    density.addEventListener("change", () => this.#followDensity(), { once: true });
  }
}
