// The parts of a search that have no box of their own, each as a chip that can be removed.

/** @import { Example } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { MethodPanel } from "./methods.js" */
import { pictureUrl } from "../api.js";
import { byId, icon, make } from "../dom.js";
import { SEARCH_PARTS } from "../state/state.js";
import { monthRange } from "../wording.js";

export class Chips {
  #list = byId("chips");
  /** The ids of examples that are no longer in the library. @type {string[]} */
  #missing = [];
  #shown = "";

  /** @param {Store} store @param {MethodPanel} methods */
  constructor(store, methods) {
    this.store = store;
    this.methods = methods;
    store.watch(SEARCH_PARTS, () => this.#render());
    methods.addEventListener("change", () => this.#render());
  }

  /** @param {string[]} ids */
  markMissing(ids) {
    this.#missing = ids;
    this.#render();
  }

  #render() {
    const { store, methods } = this;
    const { examples, terms, range } = store.state;
    const shown = JSON.stringify([examples, terms, range, methods.description, this.#missing]);
    if (shown === this.#shown) return; // or they would blink at every stroke
    this.#shown = shown;
    const hadFocus = this.#list.contains(document.activeElement);
    this.#list.replaceChildren(
      ...examples.map((example) => this.#exampleChip(example)),
      ...terms.map((term) =>
        chip(term.label, () => store.search({ terms: without(store.state.terms, term) })),
      ),
      ...(range ? [chip(monthRange(range), () => store.search({ range: null }))] : []),
      ...(methods.description ? [chip(methods.description, () => methods.reset())] : []),
    );
    if (hadFocus) (this.#list.querySelector("button") ?? byId("heading")).focus();
  }

  /** @param {Example} example */
  #exampleChip(example) {
    const { role, name, id, box, file } = example;
    const isGone = Boolean(id && this.#missing.includes(id));
    const label = `${role === "like" ? "Like" : "Not"} ${box ? "part of " : ""}${name || "this"}${isGone ? " (gone)" : ""}`;
    const element = chip(label, () =>
      this.store.search({ examples: without(this.store.state.examples, example) }),
    );
    element.classList.add(isGone ? "gone" : role);
    if (isGone) return element;
    // Browsers go by a picture's content, not by this type. They cannot show every kind that the server reads.
    const src = id ? pictureUrl({ id, box }, "thumbnail") : `data:image/jpeg;base64,${file}`;
    const picture = make("img", { src, alt: "", onerror: () => picture.remove() });
    element.prepend(picture);
    return element;
  }
}

/** @param {string} label @param {() => void} remove */
function chip(label, remove) {
  const button = make(
    "button",
    { className: "quiet", ariaLabel: `Remove: ${label}`, onclick: remove },
    icon("close"),
  );
  return make("li", { className: "chip", title: label }, make("span", { dir: "auto" }, label), button);
}

/** @template T @param {T[]} items @param {T} item */
const without = (items, item) => items.filter((each) => each !== item);
