// A part of the open picture: the one that matched, or one that the user drags out to search for.
// The viewer can zoom into it, with the original's own pixels.

/** @import { Picture } from "../schema.js" */
/** @import { Box } from "../types.js" */
import { pictureUrl } from "../api.js";
import { byId, clamp, onClick, setText } from "../dom.js";

/** @type {Box} */
const WHOLE = [0, 0, 1, 1];
/** @type {Box} */
const MIDDLE = [0.3, 0.3, 0.7, 0.7];
const LEAST_DRAG = 12; // pixels each way; less is a click
const ZOOMED_SHARE = 0.6; // of the stage, so that some surroundings stay in sight
const MOST_ZOOM = 16;
const KEY_STEP = 0.02;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Part {
  /** @type {Box | null} */
  box = null;
  /** While it is set, a finger marks a part and does not swipe. */
  isMarking = false;
  #frame = byId("frame");
  #outline = byId("part");
  #detail = byId("detail", HTMLImageElement);
  /** @type {Picture | null} */
  #picture = null;
  #isZoomed = false;
  /** Whoever zooms out of one hit wants to see the next ones whole too. */
  #zoomsToHits = true;

  constructor() {
    onClick("mark-part", () => {
      this.isMarking = true;
      this.#setBox(this.box ?? MIDDLE);
      this.#outline.focus({ preventScroll: true });
    });
    onClick("zoom-part", () => {
      this.#zoomsToHits = !this.#isZoomed;
      this.#zoomTo(this.#isZoomed ? null : this.box);
    });
    onClick("drop-part", () => {
      this.isMarking = false;
      this.#setBox(null);
      this.#zoomTo(null);
      byId("mark-part").focus({ preventScroll: true });
    });
    this.#detail.addEventListener("load", () => {
      this.#detail.hidden = !this.#isZoomed;
    });
    this.#outline.addEventListener("keydown", (event) => this.#pressKey(event));
    this.#followDrags();
  }

  /** @param {Picture} picture @param {Box | null} matched */
  show(picture, matched) {
    this.#picture = picture;
    this.isMarking = false;
    this.#setBox(matched);
    place(byId("overlay"), matched ?? WHOLE); // an explanation is of the part
    this.#zoomTo(this.#zoomsToHits ? matched : null);
  }

  /** @param {Box | null} box */
  #setBox(box) {
    this.box = box && /** @type {Box} */ (box.map((edge) => Math.round(edge * 1e4) / 1e4));
    this.#outline.hidden = byId("part-bar").hidden = !box;
    byId("stage").classList.toggle("marking", this.isMarking);
    place(this.#outline, box ?? WHOLE);
  }

  /** @param {Box | null} box */
  #zoomTo(box) {
    if (!this.#picture) return;
    const { zoom, seen } = viewOf(box ?? WHOLE, this.#picture);
    const { style } = this.#frame;
    this.#isZoomed = zoom > 1;
    style.setProperty("--zoom", String(zoom));
    style.translate = `${-50 * (seen[0] + seen[2])}% ${-50 * (seen[1] + seen[3])}%`;
    setText("zoom-part", this.#isZoomed ? "Whole picture" : "Zoom in");
    this.#detail.hidden = true;
    place(this.#detail, seen);
    if (this.#isZoomed) this.#detail.src = pictureUrl({ id: this.#picture.id, box: seen }, "large");
    else this.#detail.removeAttribute("src");
  }

  #followDrags() {
    const frame = this.#frame;
    /** @type {PointerEvent | null} */
    let down = null;
    frame.addEventListener("pointerdown", (event) => {
      const marks = event.pointerType === "mouse" || this.isMarking;
      if (!marks || event.button !== 0 || event.target === byId("clip")) return;
      down = event;
      frame.setPointerCapture(event.pointerId);
    });
    frame.addEventListener("pointermove", ({ clientX, clientY, pointerId }) => {
      if (down?.pointerId !== pointerId) return;
      if (Math.min(Math.abs(clientX - down.clientX), Math.abs(clientY - down.clientY)) < LEAST_DRAG) return;
      const { left, top, width, height } = frame.getBoundingClientRect();
      const xs = [down.clientX, clientX].map((x) => clamp((x - left) / width, 0, 1));
      const ys = [down.clientY, clientY].map((y) => clamp((y - top) / height, 0, 1));
      /** @type {Box} */
      const box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
      if (box[0] < box[2] && box[1] < box[3]) this.#setBox(box);
    });
    frame.addEventListener("lostpointercapture", ({ target }) => {
      if (target === frame) down = null;
    });
  }

  /** The arrows move the box, and with Shift its lower right corner. @param {KeyboardEvent} event */
  #pressKey(event) {
    if (!this.box || !(event.key in ARROWS)) return;
    event.preventDefault();
    event.stopPropagation();
    const [left, top, right, bottom] = this.box;
    const [x, y] = ARROWS[event.key].map((direction) => direction * KEY_STEP);
    if (event.shiftKey) {
      this.#setBox([
        left,
        top,
        clamp(right + x, left + KEY_STEP / 2, 1),
        clamp(bottom + y, top + KEY_STEP / 2, 1),
      ]);
    } else {
      const [dx, dy] = [clamp(x, -left, 1 - right), clamp(y, -top, 1 - bottom)];
      this.#setBox([left + dx, top + dy, right + dx, bottom + dy]);
    }
  }
}

/** How far to zoom for a box, and what of the picture the stage then shows. @param {Box} box @param {Picture} picture */
function viewOf([left, top, right, bottom], { width, height }) {
  const { clientWidth, clientHeight } = byId("stage");
  const scale = Math.min(clientWidth / width, clientHeight / height);
  const [across, down] = [clientWidth / (width * scale), clientHeight / (height * scale)]; // in whole pictures
  const zoom = clamp(ZOOMED_SHARE * Math.min(across / (right - left), down / (bottom - top)), 1, MOST_ZOOM);
  /** @param {number} middle @param {number} span */
  const ends = (middle, span) => {
    const start = clamp(middle - span / 2, 0, 1 - span);
    return [start, Math.min(1, start + span)];
  };
  const [xs, ys] = [ends((left + right) / 2, across / zoom), ends((top + bottom) / 2, down / zoom)];
  return { zoom, seen: /** @type {Box} */ ([xs[0], ys[0], xs[1], ys[1]]) };
}

/** @param {HTMLElement} element @param {Box} box */
function place({ style }, [left, top, right, bottom]) {
  style.left = `${100 * left}%`;
  style.top = `${100 * top}%`;
  style.width = `${100 * (right - left)}%`;
  style.height = `${100 * (bottom - top)}%`;
}
