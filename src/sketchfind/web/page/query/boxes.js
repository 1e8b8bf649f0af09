// The boxes for words and for the filter, with tag completion and the filter's errors.

import * as api from "../api.js";
import { byId, make } from "../dom.js";
import { number, sentence } from "../wording.js";
import { withTag } from "./filters.js";

const TYPING_PAUSE_MS = 250;
// The tag that is being typed: after `tag:`, or a word that is neither inside quotes nor another field's.
const TAG_AT_END =
  /^((?:[^"]|"[^"]*")*?[\s(]|)(-?)(?:tag:"([^"]*)|tag:([^\s():"]*)|([^\s():"-][^\s():"]*))$/i;

export class Boxes extends EventTarget {
  #words = byId("words", HTMLInputElement);
  #filter = byId("filter", HTMLInputElement);
  #list = byId("completions");
  #timer = 0;
  #completionTurn = 0;

  constructor() {
    super();
    this.#filter.addEventListener("keydown", (event) => this.#steerCompletions(event));
    this.#filter.addEventListener("input", () => this.#complete());
    this.#filter.addEventListener("blur", () => this.#offer([]));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
    for (const box of [this.#words, this.#filter]) {
      if (innerWidth < 600) box.placeholder = box.dataset.short ?? "";
      box.addEventListener("input", () => {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#changed(), TYPING_PAUSE_MS);
      });
      box.addEventListener(
        "keydown",
        (event) => event.key === "Enter" && !event.isComposing && this.#changed(),
      );
    }
  }

  get words() {
    return this.#words.value.trim();
  }

  /** Untrimmed, because an error's position counts from its start. */
  get filter() {
    return this.#filter.value;
  }

  /** @param {string} filter */
  setFilter(filter) {
    this.#filter.value = filter;
    this.#changed();
  }

  /** Marks the place of a fault in the filter. @param {api.Problem | null} problem @param {string} filter */
  showError(problem, filter = "") {
    const error = byId("filter-error");
    error.hidden = !problem;
    this.#filter.ariaInvalid = String(Boolean(problem));
    if (!problem) return error.replaceChildren();
    const [characters, at] = [[...filter], problem.body.position ?? 0]; // the server counts code points
    const reason = problem.message.match(/character \d+, (.*?): ['"]/)?.[1] ?? problem.message;
    const [before, after] = [characters.slice(Math.max(0, at - 30), at), characters.slice(at + 1, at + 30)];
    const place = make("code", {}, before.join(""), make("mark", {}, characters[at] ?? " "), after.join(""));
    error.replaceChildren(sentence(reason), place);
  }

  #changed() {
    clearTimeout(this.#timer);
    this.dispatchEvent(new Event("change"));
  }

  async #complete() {
    const box = this.#filter;
    const { value } = box;
    const caret = box.selectionStart ?? value.length;
    const found = value.slice(0, caret).match(TAG_AT_END);
    if (!found) return this.#offer([]);
    const [, before, minus, phrase, tag, word] = found;
    const turn = ++this.#completionTurn;
    const tags = await api
      .call("GET /api/tags", { parameters: { start: (phrase ?? tag ?? word).slice(0, 200), limit: 8 } })
      .catch(() => []);
    if (turn !== this.#completionTurn) return;
    const options = tags.map(({ tag, files }, index) => {
      const onclick = () => {
        box.setRangeText(`${minus}${withTag(tag)} `, before.length, caret, "end");
        this.#offer([]);
        this.#changed();
      };
      const properties = { id: `completion-${index}`, role: "option", onclick };
      return make("li", properties, make("span", {}, tag), make("small", {}, number(files)));
    });
    this.#offer(options);
  }

  /** @param {HTMLElement[]} options */
  #offer(options) {
    this.#completionTurn++; // tags that are still on their way come too late
    this.#list.replaceChildren(...options);
    this.#list.hidden = !options.length;
    this.#filter.ariaExpanded = String(options.length > 0);
    this.#filter.removeAttribute("aria-activedescendant");
  }

  /** @param {KeyboardEvent} event */
  #steerCompletions(event) {
    const options = [...this.#list.querySelectorAll("li")];
    if (event.isComposing || (!options.length && event.key !== "Enter")) return;
    const at = options.findIndex((option) => option.ariaSelected === "true");
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const next = options.at(event.key === "ArrowDown" ? (at + 1) % options.length : Math.max(at, 0) - 1);
      for (const option of options) option.ariaSelected = String(option === next);
      this.#filter.setAttribute("aria-activedescendant", next?.id ?? "");
    } else if (event.key === "Enter" && at >= 0) options[at].click();
    else if (event.key === "Enter" || event.key === "Escape") this.#offer([]);
    else return;
    event.preventDefault();
  }
}
