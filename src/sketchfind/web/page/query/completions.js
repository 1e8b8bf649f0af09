// The list under the filter box, which completes what is being typed.

/** @import { Store } from "../state/store.js" */
import { call } from "../api.js";
import { byId, make } from "../dom.js";
import { number } from "../wording.js";

export class Completions {
  #box = byId("filter", HTMLInputElement);
  #list = byId("completions");
  #turn = 0;

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    this.#box.addEventListener("keydown", (event) => this.#steer(event));
    this.#box.addEventListener("input", () => this.#complete());
    this.#box.addEventListener("blur", () => this.#offer([]));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  }

  async #complete() {
    const box = this.#box;
    const caret = box.selectionStart ?? box.value.length;
    const turn = ++this.#turn;
    const parameters = { filter: box.value.slice(0, caret) };
    const found = await call("GET /api/completions", { parameters }).catch(() => []);
    if (turn !== this.#turn) return;
    const options = found.map(({ label, count, filter }, index) => {
      const onclick = () => {
        box.setRangeText(`${filter.trimEnd()} `, 0, caret, "end");
        this.#offer([]);
        this.store.search({ filter: box.value }, "filter");
      };
      const properties = { id: `completion-${index}`, role: "option", onclick };
      return make("li", properties, make("span", {}, label), make("small", {}, number(count)));
    });
    this.#offer(options);
  }

  /** @param {HTMLElement[]} options */
  #offer(options) {
    this.#turn++; // completions that are still on their way come too late
    this.#list.replaceChildren(...options);
    this.#list.hidden = !options.length;
    this.#box.ariaExpanded = String(options.length > 0);
    this.#box.removeAttribute("aria-activedescendant");
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const options = [...this.#list.querySelectorAll("li")];
    if (event.isComposing || (!options.length && event.key !== "Enter")) return;
    const at = options.findIndex((option) => option.ariaSelected === "true");
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = options.at(event.key === "ArrowDown" ? (at + 1) % options.length : Math.max(at, 0) - 1);
      for (const option of options) option.ariaSelected = String(option === next);
      this.#box.setAttribute("aria-activedescendant", next?.id ?? "");
    } else if (event.key === "Enter" && at >= 0) options[at].click();
    else if (event.key === "Enter" || event.key === "Escape") this.#offer([]);
    else return;
    event.preventDefault();
  }
}
