// Searches while the pen is down: now and then during a long stroke, and as soon as the stroke seems to end.
// The server does one search at a time, so searching without a break would only delay the one that counts.

/** @import { Pad } from "../canvas/pad.js" */
/** @import { Searcher } from "./searcher.js" */
import { byId } from "../dom.js";
import { TYPING_PAUSE_MS } from "../query/boxes.js";

const EVERY_MS = 700; // results that change faster cannot be looked at
const LEAST_MS = 150; // after the pen came down or the last preview; a shorter flick ends before any answer
// A hand's speed rises and falls like a bell. At this share of its peak, a stroke has some 90% of its length
// behind it and a quarter of its time ahead, which is about what a search takes.
const SLOWED = 0.55;
const SPEED_WINDOW_MS = 40; // several events, since single ones are jerky
const REST_MS = 60; // a pen that rests sends no events

export class Previews {
  /** @type {{x: number, y: number, time: number}[]} */
  #recent = [];
  #peakSpeed = 0;
  #hasSlowed = false;
  #sentAt = 0;
  #hasGrown = false;
  #restTimer = 0;

  /** @param {Pad} pad @param {Searcher} searcher */
  constructor(pad, searcher) {
    this.pad = pad;
    this.searcher = searcher;
    byId("pad").addEventListener("pointerdown", () => {
      this.#recent = [];
      this.#peakSpeed = 0;
      this.#hasSlowed = this.#hasGrown = false;
      this.#sentAt = performance.now();
    });
    byId("pad").addEventListener("pointermove", (event) => pad.inUse && this.#follow(event));
    pad.addEventListener("progress", () => {
      this.#hasGrown = true;
      clearTimeout(this.#restTimer);
      const isTyped = document.activeElement?.matches("input[type=text], textarea");
      this.#restTimer = setTimeout(() => this.#sendAtRest(), isTyped ? TYPING_PAUSE_MS : REST_MS);
    });
    pad.addEventListener("abandon", () => searcher.search());
  }

  /** @param {PointerEvent} event */
  #follow({ clientX: x, clientY: y, timeStamp: time }) {
    this.#recent.push({ x, y, time });
    while (this.#recent.length > 2 && time - this.#recent[1].time >= SPEED_WINDOW_MS) this.#recent.shift();
    const [oldest] = this.#recent;
    if (time - oldest.time < SPEED_WINDOW_MS) return;
    const speed = Math.hypot(x - oldest.x, y - oldest.y) / (time - oldest.time);
    this.#peakSpeed = Math.max(this.#peakSpeed, speed);
    const isSlow = speed < SLOWED * this.#peakSpeed;
    if (!isSlow) this.#hasSlowed = false;
    const isEnding = isSlow && !this.#hasSlowed;
    if (performance.now() - this.#sentAt >= (isEnding ? LEAST_MS : EVERY_MS) && this.#send()) {
      this.#hasSlowed = isSlow;
    }
  }

  async #sendAtRest() {
    const timer = this.#restTimer;
    await this.searcher.idle();
    if (timer === this.#restTimer) this.#send();
  }

  #send() {
    if (!this.pad.inUse || !this.#hasGrown || this.searcher.busy) return false;
    this.#hasGrown = false;
    this.#sentAt = performance.now();
    this.searcher.search();
    return true;
  }
}
