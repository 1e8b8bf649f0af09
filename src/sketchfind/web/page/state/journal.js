// Writes states into the browser's history, in order. Making an address and going back both take a moment.

/** @import { State } from "./state.js" */
import { siteName } from "../status.js";
import { addressOf } from "./address.js";
import { isDrawnOn } from "./state.js";

// Browsers refuse more than some ten changes of the history a second. The rest comes before a change, since
// the browser's work on it would take a core from the search that has just begun.
const REST_MS = 120;
const UNWRITTEN = "sketchfind:unwritten";

export class Journal {
  /** @type {{state: State, how: "push" | "replace", back: number}[]} */
  #waiting = [];
  #writing = false;
  /** Set while a step back of our own is under way. @type {(() => void) | null} */
  #arrived = null;

  /** @param {() => void} moved Called when the user goes back or forward, or edits the address. */
  constructor(moved) {
    history.scrollRestoration = "manual"; // the grid has no height until its search is answered
    addEventListener("popstate", () => {
      if (this.#arrived) return this.#arrived();
      this.#waiting = []; // they were meant for the entry that was left
      moved();
    });
    addEventListener("pagehide", () => this.#setAside());
  }

  /** The state of the present entry, if it has one. @returns {State | null} */
  read() {
    try {
      const unwritten = JSON.parse(sessionStorage.getItem(UNWRITTEN) ?? "null");
      sessionStorage.removeItem(UNWRITTEN);
      if (unwritten?.address === location.href && history.state) return unwritten.state;
    } catch {} // the storage is forbidden
    return history.state;
  }

  /** A reload can come before the last change is written, and by then the history takes no more. */
  #setAside() {
    const state = this.#waiting.at(-1)?.state;
    if (!state) return;
    try {
      const depth = history.state?.depth ?? 0; // the entry stays the one that it is
      const unwritten = { address: location.href, state: { ...state, depth: Math.min(depth, state.depth) } };
      sessionStorage.setItem(UNWRITTEN, JSON.stringify(unwritten));
    } catch {} // the storage is full or forbidden
  }

  /** @param {State} state @param {"push" | "replace"} how @param {number} back Steps to go back first. */
  async write(state, how, back = 0) {
    const last = this.#waiting.at(-1);
    if (last && how === "replace" && !back) last.state = state;
    else this.#waiting.push({ state, how, back });
    if (this.#writing) return;
    this.#writing = true;
    try {
      while (this.#waiting.length) await this.#writeNext();
    } finally {
      this.#writing = false;
    }
  }

  async #writeNext() {
    const [entry] = this.#waiting;
    if (entry.back) await this.#goBack(entry.back);
    entry.back = 0;
    if (entry.how === "replace") await new Promise((resolve) => setTimeout(resolve, REST_MS));
    const { state, how } = entry;
    const address = await addressOf(state);
    if (entry !== this.#waiting[0] || entry.state !== state) return; // dropped or changed meanwhile
    this.#waiting.shift();
    history[`${how}State`](state, "", address);
    document.title = titleOf(state);
  }

  /** @param {number} steps */
  async #goBack(steps) {
    await new Promise((resolve) => {
      this.#arrived = () => resolve(null);
      history.go(-steps);
    });
    this.#arrived = null;
  }
}

/** What the list of bookmarks and that under the Back button show. @param {State} state */
function titleOf({ drawing, words, filter, terms, range, examples }) {
  const parts = [
    isDrawnOn(drawing) && "sketch",
    words,
    examples.length && "example",
    filter,
    ...terms.map(({ label }) => label),
    range?.join(" to "),
  ];
  return [parts.filter(Boolean).join(", "), siteName()].filter(Boolean).join(" · ");
}
