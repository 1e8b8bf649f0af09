// The Label tool: drag a box or tap a drawn thing and type; then move, resize, reword or remove the label.

/** @import { Trace } from "../shared/capture.js" */
/** @import { DrawingHistory } from "./history.js" */
/** @import { Box, Drawing, Label, Point, Stroke } from "./types.js" */
import { byId } from "../dom.js";
import { toast } from "../toast.js";
import { boxAround, clipped, contains, distance, mapped } from "./boxes.js";
import { heldOn } from "./geometry.js";
import { boxAt, dragged, labelAround, nextBox } from "./label-boxes.js";
import { LabelView } from "./label-view.js";
import { along, thingAt } from "./things.js";

const MOST_LABELS = 32; // the server's limit
const TAP_PIXELS = 8; // a finger wanders this far in a tap
const COMPOSING = 229; // the key code of the Enter that ends a composition in Safari
/** @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

/** @typedef {Record<string, () => void>} Keys */

/** Sends `progress` while a label is being changed, and `abandon` if that comes to nothing. */
export class Labeller extends EventTarget {
  view = new LabelView();
  /** The label that is being dragged or typed. A new one has the next index. @type {(Label & {index: number}) | null} */
  #draft = null;
  /** @type {{part: string, start: Box, dragged: boolean, wasSelected: boolean, wasTyping: boolean} | null} */
  #grip = null;
  #typing = false;

  /** @param {HTMLElement} pad @param {DrawingHistory} history @param {() => boolean} isChosen */
  constructor(pad, history, isChosen) {
    super();
    this.pad = pad;
    this.history = history;
    this.isChosen = isChosen;
    const { element, field } = this.view;
    pad.append(element);
    // The focus is set here. After a tap, the browser's own would take it out of the field again.
    pad.addEventListener(
      "mousedown",
      (event) => isChosen() && event.target !== field && event.preventDefault(),
    );
    pad.addEventListener("keydown", (event) => isChosen() && this.#pressKey(event));
    pad.addEventListener("pointerleave", (event) => this.hover(event));
    element.addEventListener("click", (event) => {
      const { index, part } = this.view.hit(event);
      if (part === "remove") this.#remove(index);
    });
    field.addEventListener("contextmenu", (event) => event.stopPropagation()); // for pasting
    field.addEventListener("input", (event) => event.isComposing || this.#change({ text: field.value }));
    field.addEventListener("compositionend", () => this.#change({ text: field.value }));
    field.addEventListener("blur", () => document.hasFocus() && this.finish());
    history.addEventListener("change", () => this.discard()); // the draft was of another drawing
  }

  get inUse() {
    return this.#draft !== null;
  }

  /** With the draft, if it has words. @returns {Drawing} */
  get drawing() {
    const { current } = this.history;
    if (!this.#draft) return current;
    const text = this.#draft.text.trim().replace(/\s+/g, " ");
    const named = /[^\p{Z}\p{C}]/u.test(text) ? [{ text, box: heldOn(this.#draft.box, current) }] : [];
    return { ...current, labels: current.labels.toSpliced(this.#draft.index, 1, ...named) };
  }

  /** @param {Drawing} drawing */
  show(drawing = this.history.current) {
    const draft = this.#draft;
    const labels = draft ? drawing.labels.toSpliced(draft.index, 1, draft) : drawing.labels;
    this.view.show(labels, drawing, {
      active: this.isChosen(),
      edited: this.#typing && draft ? draft.index : -1,
    });
    const isEmpty = !labels.length && !drawing.strokes.length;
    byId("invitation").hidden = !isEmpty || this.isChosen();
    byId("label-invitation").hidden = !isEmpty || !this.isChosen();
  }

  /** Outlines the thing under a hovering pointer. @param {PointerEvent} event @param {Point} [point] */
  hover(event, point) {
    const { current } = this.history;
    const isFree = point && !event.buttons && !this.inUse && this.view.hit(event).index < 0;
    this.view.hint(isFree ? thingAt(current, point) : undefined, current);
  }

  /** @param {Trace} trace */
  begin({ down, points: [point] }) {
    if (down.target instanceof Element && down.target.closest(".editor, button")) return false;
    const hit = this.view.hit(down);
    const item = this.view.items[hit.index];
    const before = { wasSelected: item === document.activeElement, wasTyping: this.#typing };
    const count = this.view.items.length;
    this.finish();
    if (this.view.items.length < count && item) return false; // a blank label went, and the others moved up
    const { current } = this.history;
    const index = item ? this.view.items.indexOf(item) : current.labels.length;
    const { text, box } = current.labels[index] ?? { text: "", box: boxAround([point]) };
    this.#draft = { index, text, box };
    this.#grip = { part: hit.part, start: clipped(box, current), dragged: false, ...before };
    (item ?? this.pad).focus({ preventScroll: true });
    return true;
  }

  /** @param {Trace} trace */
  extend({ points }) {
    const [grip, { current }] = [this.#grip, this.history];
    const [from, to] = [points[0], points[points.length - 1]];
    if (!grip) return;
    grip.dragged ||= distance(from, to) > (TAP_PIXELS * current.width) / this.pad.clientWidth;
    const shift = [to[0] - from[0], to[1] - from[1]];
    if (grip.dragged) this.#change({ box: dragged(grip.start, grip.part, shift, current) });
  }

  /** @param {Trace} trace */
  end({ points: [point] }) {
    const [grip, draft] = [this.#grip, this.#draft];
    this.#grip = null;
    if (!grip || !draft) return;
    if (grip.dragged) return grip.part ? this.#commit() : this.#edit(draft.index, draft.box);
    this.discard();
    if (grip.part === "name" || grip.wasSelected) this.#edit(draft.index);
    // A tap beside the field only closes it.
    else if (!grip.part && !grip.wasTyping) this.#labelAt(point);
  }

  discard() {
    const hadDraft = this.inUse;
    this.#stop();
    this.show();
    if (hadDraft) this.dispatchEvent(new Event("abandon"));
  }

  /** Keeps what has been typed. */
  finish() {
    if (!this.#typing || !this.#draft) return;
    this.#draft.text = this.view.field.value;
    this.#commit();
  }

  /** The labels whose words an eraser's stroke has missed. @param {Stroke} eraser */
  spared({ points, width }) {
    const [{ current }, path] = [this.history, along(points)];
    const names = this.view
      .names(current)
      .map((box) => mapped(box, (side, at) => side + (at < 2 ? -width : width) / 4));
    return current.labels.filter((_, index) => !path.some((point) => contains(names[index], point)));
  }

  /** @param {Point} point */
  #labelAt(point) {
    const { current } = this.history;
    const box = boxAt(current, point);
    const index = labelAround(current, box);
    if (index >= 0) this.#edit(index);
    else this.#edit(current.labels.length, box);
  }

  /** @param {number} index @param {Box} box */
  #edit(index, box = this.history.current.labels[index].box) {
    if (index >= MOST_LABELS) {
      toast(`A drawing can have ${MOST_LABELS} labels. Remove one to add another.`);
      return this.discard();
    }
    const { field } = this.view;
    field.value = this.history.current.labels[index]?.text ?? "";
    this.#draft = { index, box, text: field.value };
    this.#typing = true;
    this.view.hint(undefined, this.history.current);
    this.show();
    field.focus({ preventScroll: true });
    field.select();
  }

  /** @param {Partial<Label>} change */
  #change(change) {
    if (!this.#draft) return;
    const wasSearched = this.#draft.text;
    Object.assign(this.#draft, change);
    this.show();
    if (wasSearched || this.#draft.text) this.dispatchEvent(new Event("progress"));
  }

  #commit() {
    const { drawing } = this;
    if (JSON.stringify(drawing.labels) === JSON.stringify(this.history.current.labels)) return this.discard();
    this.#stop();
    this.history.commit(drawing);
  }

  #stop() {
    this.#draft = this.#grip = null;
    this.#typing = false;
  }

  /** @param {number} index */
  #remove(index) {
    this.finish();
    const { current } = this.history;
    this.pad.focus({ preventScroll: true });
    this.history.commit({ ...current, labels: current.labels.toSpliced(index, 1) });
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    const isComposing = event.isComposing || event.keyCode === COMPOSING;
    if (isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const keys =
      event.target === this.view.field
        ? this.#keysOfField()
        : this.#keysOf(this.view.hit(event).index, event.shiftKey);
    if (!(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  }

  /** @returns {Keys} */
  #keysOfField() {
    const edited = this.#draft?.index ?? -1;
    const leave = (/** @type {() => void} */ close) => () => {
      close();
      (this.view.items[edited] ?? this.pad).focus({ preventScroll: true });
    };
    return { Enter: leave(() => this.finish()), Escape: leave(() => this.discard()) };
  }

  /** Of a label, or with -1 of the canvas. @param {number} index @param {boolean} resizing @returns {Keys} */
  #keysOf(index, resizing) {
    const { current } = this.history;
    if (index < 0) return { Enter: () => this.#edit(current.labels.length, nextBox(current)) };
    const [edit, remove] = [() => this.#edit(index), () => this.#remove(index)];
    /** @type {Keys} */
    const keys = { Enter: edit, F2: edit, Delete: remove, Backspace: remove, Escape: () => this.pad.focus() };
    const { text, box } = current.labels[index];
    for (const [key, shift] of Object.entries(ARROWS)) {
      const nudged = dragged(clipped(box, current), resizing ? "bottom right" : "box", shift, current);
      const labels = current.labels.with(index, { text, box: heldOn(nudged, current) });
      keys[key] = () => this.history.nudge({ ...current, labels });
    }
    return keys;
  }
}
