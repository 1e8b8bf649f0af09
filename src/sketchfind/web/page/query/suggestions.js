// Offers the years, places, folders and tags that the words name. Taking one turns those words into a filter.

/** @import { Suggestion } from "../schema.js" */
/** @import { Store } from "../state/store.js" */
import { call } from "../api.js";
import { byId, make } from "../dom.js";
import { counted } from "../wording.js";

const MOST_SHOWN = 4;

export class Suggestions {
  #box = byId("words", HTMLInputElement);
  #list = byId("suggestions");
  #turn = 0;

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    store.watch(["words"], ({ words }) => this.#fetch(words));
    this.#box.addEventListener("keydown", (event) => this.#pressKey(event));
  }

  /** @param {string} text */
  async #fetch(text) {
    const turn = ++this.#turn;
    this.#list.inert = true; // those on show would bring back the old words
    const found = text.trim()
      ? await call("GET /api/suggestions", { parameters: { text } }).catch(() => [])
      : [];
    if (turn !== this.#turn) return;
    const taken = new Set(this.store.state.terms.map(({ filter }) => filter));
    const offered = found.filter(({ filter }) => !taken.has(filter)).slice(0, MOST_SHOWN);
    this.#list.replaceChildren(...offered.map((suggestion) => this.#button(suggestion)));
    this.#list.inert = false;
  }

  /** @param {Suggestion} suggestion */
  #button({ kind, label, filter, text, count }) {
    const onclick = () => {
      this.#list.replaceChildren();
      this.store.search({ words: text, terms: [...this.store.state.terms, { label, filter }] });
    };
    return make(
      "button",
      { className: "suggestion", title: `Only these: ${counted(count, "picture")}`, onclick },
      make("small", {}, kind),
      make("span", { dir: "auto" }, label),
      make("kbd", { ariaHidden: "true" }, "Tab"),
    );
  }

  /** Tab takes the first, as in a browser's address bar, and Escape gives Tab back. @param {KeyboardEvent} event */
  #pressKey(event) {
    const first = this.#list.querySelector("button");
    const isCurrent = !this.#list.inert && this.#box.value === this.store.state.words;
    if (!first || !isCurrent || event.isComposing || event.shiftKey || event.ctrlKey || event.altKey) return;
    if (event.key === "Tab") first.click();
    else if (event.key === "Escape") this.#list.replaceChildren();
    else return;
    event.preventDefault();
  }
}
