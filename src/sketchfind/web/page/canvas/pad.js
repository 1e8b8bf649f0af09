// Turns a mouse, a pen or fingers on the canvas into strokes and moves.

/** @import { Trace } from "../shared/capture.js" */
/** @import { Drawing, Stroke } from "../types.js" */
/** @import { DrawingHistory } from "./history.js" */
/** @import { Toolbar } from "./toolbar.js" */
import { byId } from "../dom.js";
import { StrokeCapture } from "../shared/capture.js";
import { moved } from "./geometry.js";
import { Layers } from "./layers.js";
import { Move, showSelection } from "./mover.js";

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

/** Sends `progress` whenever `drawing` changes under the pointer, and `abandon` if that then comes to nothing. */
export class Pad extends EventTarget {
  #element = byId("pad");
  #layers = new Layers(this.#element);
  /** @type {Stroke | null} */
  #live = null;
  /** @type {Move | null} */
  #move = null;
  /** What the layers show, apart from the live stroke. @type {Drawing | null} */
  #painted = null;
  /** @type {StrokeCapture} */
  #capture = new StrokeCapture(this.#element, {
    width: () => this.history.current.width,
    begin: (trace) => this.#begin(trace),
    extend: (_, from) => this.#extend(from),
    end: () => this.#end(),
    discard: () => this.#discard(),
  });

  /** @param {DrawingHistory} history @param {Toolbar} toolbar */
  constructor(history, toolbar) {
    super();
    this.history = history;
    this.toolbar = toolbar;
    const pad = this.#element;
    pad.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
      pad.addEventListener(type, (event) => this.#lift(event));
    }
    pad.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    pad.addEventListener("keydown", (event) => this.#pressKey(event));
    history.addEventListener("change", () => this.#painted !== history.current && this.#repaint());
    toolbar.addEventListener("change", () => this.#decorate(history.current));
    new ResizeObserver(() => this.#repaint()).observe(pad);
    this.#followDensity();
  }

  /** The drawing as it is now, with the stroke or the move in progress. @returns {Drawing} */
  get drawing() {
    const [live, { current }] = [this.#live, this.history];
    if (!live) return this.#move?.result ?? current;
    return { ...current, strokes: [...current.strokes, { ...live, points: [...live.points] }] };
  }

  get inUse() {
    return Boolean(this.#live || this.#move);
  }

  /** @param {Trace} trace */
  #begin({ down, erasing, points }) {
    const tool = erasing ? "eraser" : this.toolbar.tool;
    if (tool === "move") {
      this.#element.setPointerCapture(down.pointerId);
      const byCorner = byId("selection").contains(/** @type {Node} */ (down.target));
      this.#move ??= new Move(this.history.current, byCorner);
      this.#move.press(down.pointerId, points[0]);
      return false; // a pinch needs two pointers, so the move follows them itself
    }
    this.#live = { ...this.toolbar.brush(tool), points };
    this.#layers.add(this.#live, 0, false);
    byId("invitation").hidden = true;
    return true;
  }

  /** @param {number} from */
  #extend(from) {
    if (!this.#live) return;
    this.#layers.add(this.#live, from, false);
    this.dispatchEvent(new Event("progress"));
  }

  #end() {
    const [stroke, { current }] = [this.#live, this.history];
    if (!stroke || (stroke.tool === "eraser" && !current.strokes.length)) return this.#discard();
    this.#live = null;
    this.#layers.add(stroke, stroke.points.length);
    this.#painted = { ...current, strokes: [...current.strokes, stroke] };
    this.history.commit(this.#painted);
  }

  #discard() {
    this.#live = null;
    this.#repaint();
    this.dispatchEvent(new Event("abandon"));
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    this.#outlineBrush(event);
    if (!this.#move?.fingers.has(event.pointerId)) return;
    this.#move.drag(event.pointerId, this.#capture.pointsOf([event])[0]);
    this.#repaint();
    this.dispatchEvent(new Event("progress"));
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    const move = this.#move;
    move?.lift(event.pointerId);
    if (!move || move.fingers.size) return;
    this.#move = null;
    this.history.commit(move.result);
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
    if (this.#live) this.#layers.add(this.#live, 0, false);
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
