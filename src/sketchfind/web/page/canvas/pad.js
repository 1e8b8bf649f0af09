// Turns a mouse, a pen or fingers on the canvas into strokes, labels and moves.

/** @import { Trace } from "../shared/capture.js" */
/** @import { Drawing, Stroke } from "./types.js" */
/** @import { DrawingHistory } from "./history.js" */
/** @import { Toolbar } from "./toolbar.js" */
import { byId } from "../dom.js";
import { StrokeCapture } from "../shared/capture.js";
import { moved } from "./geometry.js";
import { labelInvitation } from "./label-view.js";
import { ARROWS, Labeller } from "./labeller.js";
import { Layers } from "./layers.js";
import { Move, showSelection } from "./mover.js";

/** @type {Record<string, [dx: number, dy: number, scale?: number]>} */
const NUDGES = { ...ARROWS, "+": [0, 0, 1.05], "=": [0, 0, 1.05], "-": [0, 0, 1 / 1.05] };
const NEARLY_WHITE = /^#([ef].){3}$/i;

/** Sends `progress` whenever `drawing` changes under the pointer, and `abandon` if that then comes to nothing. */
export class Pad extends EventTarget {
  #element = byId("pad");
  #layers = new Layers(this.#element);
  /** @type {Stroke | null} */
  #live = null;
  /** @type {Move | null} */
  #move = null;
  /** What the layers show, apart from the live stroke. @type {Stroke[] | null} */
  #painted = null;
  /** @type {StrokeCapture} */
  #capture = new StrokeCapture(this.#element, {
    width: () => this.history.current.width,
    begin: (trace) => this.#begin(trace),
    extend: (trace, from) => (this.#live ? this.#extend(this.#live, from) : this.#labeller.extend(trace)),
    end: (trace) => (this.#live ? this.#end(this.#live) : this.#labeller.end(trace)),
    discard: () => (this.#live ? this.#discard() : this.#labeller.discard()),
  });
  #labeller;

  /** @param {DrawingHistory} history @param {Toolbar} toolbar */
  constructor(history, toolbar) {
    super();
    this.history = history;
    this.toolbar = toolbar;
    const pad = this.#element;
    pad.append(labelInvitation());
    this.#labeller = new Labeller(pad, history, () => toolbar.tool === "label");
    for (const type of ["progress", "abandon"]) {
      this.#labeller.addEventListener(type, () => this.dispatchEvent(new Event(type)));
    }
    pad.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
      pad.addEventListener(type, (event) => this.#lift(event));
    }
    pad.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    pad.addEventListener("keydown", (event) => this.#pressKey(event));
    history.addEventListener("change", () => this.#follow());
    toolbar.addEventListener("change", () => {
      this.#labeller.finish();
      this.#decorate(history.current);
    });
    new ResizeObserver(() => this.#repaint()).observe(pad);
    this.#followDensity();
  }

  /** The drawing as it is now, with the stroke, label or move in progress. @returns {Drawing} */
  get drawing() {
    const [live, { current }] = [this.#live, this.history];
    if (!live) return this.#move?.result ?? this.#labeller.drawing;
    return { ...current, strokes: [...current.strokes, { ...live, points: [...live.points] }] };
  }

  get inUse() {
    return Boolean(this.#live || this.#move || this.#labeller.inUse);
  }

  /** @param {Trace} trace */
  #begin(trace) {
    const { down, erasing, points } = trace;
    const tool = erasing ? "eraser" : this.toolbar.tool;
    if (tool === "label") return this.#labeller.begin(trace);
    this.#labeller.finish();
    if (tool === "move") {
      this.#element.setPointerCapture(down.pointerId);
      const byCorner = byId("selection").contains(/** @type {Node} */ (down.target));
      this.#move ??= new Move(this.history.current, byCorner);
      this.#move.press(down.pointerId, points[0]);
      return false; // a pinch needs two pointers, so the move follows them itself
    }
    this.#live = { ...this.toolbar.brush(tool), points };
    this.#layers.add(this.#live);
    this.#decorate(this.drawing);
    return true;
  }

  /** @param {Stroke} stroke @param {number} from */
  #extend(stroke, from) {
    this.#layers.add(stroke, from);
    this.dispatchEvent(new Event("progress"));
  }

  /** @param {Stroke} stroke */
  #end(stroke) {
    const { current } = this.history;
    const erases = stroke.tool === "eraser";
    const labels = erases ? this.#labeller.spared(stroke) : current.labels;
    if (erases && !current.strokes.length) {
      this.#discard();
      if (labels.length < current.labels.length) this.history.commit({ ...current, labels });
      return;
    }
    this.#live = null;
    const strokes = [...current.strokes, stroke];
    this.#layers.finish(strokes, strokes.length - 1, stroke.points.length);
    this.#painted = strokes;
    this.history.commit({ ...current, strokes, labels });
  }

  #discard() {
    this.#live = null;
    this.#repaint();
    this.dispatchEvent(new Event("abandon"));
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    this.#outlineBrush(event);
    if (this.toolbar.tool === "label") this.#labeller.hover(event, this.#capture.pointsOf([event])[0]);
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
    if (
      event.target !== this.#element ||
      !(event.key in NUDGES) ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey
    )
      return;
    event.preventDefault();
    this.history.nudge(moved(this.history.current, ...NUDGES[event.key]));
  }

  /** @param {PointerEvent} event */
  #outlineBrush({ clientX, clientY }) {
    const { tool } = this.toolbar;
    if (tool === "pen" || tool === "label" || tool === "move") return;
    const { left, top, width } = this.#element.getBoundingClientRect();
    const { style } = byId("brush-outline");
    style.width = `${(this.toolbar.brush(tool).width * width) / this.history.current.width}px`;
    style.translate = `calc(${clientX - left}px - 50%) calc(${clientY - top}px - 50%)`;
  }

  #follow() {
    const { current } = this.history;
    if (this.#painted === current.strokes) this.#decorate(current);
    else this.#repaint();
  }

  #repaint() {
    const drawing = this.#move?.result ?? this.history.current;
    this.#element.style.setProperty("--aspect", String(drawing.width / drawing.height));
    this.#layers.show(drawing);
    if (this.#live) this.#layers.add(this.#live);
    this.#painted = drawing.strokes;
    this.#decorate(drawing);
  }

  /** @param {Drawing} drawing */
  #decorate(drawing) {
    this.#element.dataset.tool = this.toolbar.tool;
    const hasWhite = drawing.strokes.some(
      ({ tool, colour }) => tool === "paint" && NEARLY_WHITE.test(colour),
    );
    this.#element.classList.toggle("with-white", hasWhite);
    this.#labeller.show(drawing);
    showSelection(this.toolbar.tool === "move" ? drawing : null);
  }

  /** The density changes when the window moves to another screen. */
  #followDensity() {
    this.#repaint();
    const density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    density.addEventListener("change", () => this.#followDensity(), { once: true });
  }
}
