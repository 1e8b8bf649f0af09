// The plain options and the Advanced panel, which is built from the server's list of methods.

/** @import { MethodInfo } from "../schema.js" */
/** @import { OptionValue, Query } from "../types.js" */
import { byId, inputsIn, make, onClick, say, setText } from "../dom.js";
import { optionRow } from "./option-controls.js";

const DEFAULT = "auto";
const PAPER_PAIRS = ["eh+cs", "eh+sc", "eh+cl", "eh+dc"];

export class MethodPanel extends EventTarget {
  /** @type {Map<string, MethodInfo>} */
  #methods = new Map();
  /** What was set in Advanced, by method. @type {Map<string, Record<string, OptionValue>>} */
  #settings = new Map();
  #list = byId("method", HTMLSelectElement);
  #plain = new Map(inputsIn("plain-options").map((box) => [box.name, box]));
  /** The options that the last printed sheet set. @type {string[]} */
  #ticked = [];

  constructor() {
    super();
    byId("plain-options").addEventListener("change", () => this.#changed());
    this.#list.addEventListener("change", () => this.#rebuild());
    // Under a tall canvas, the panel would open out of sight.
    byId("advanced").addEventListener("toggle", () => this.#list.scrollIntoView({ block: "nearest" }));
    onClick("reset-method", () => {
      this.#settings.clear();
      this.#list.value = DEFAULT;
      this.#rebuild();
    });
  }

  /** @param {MethodInfo[]} methods */
  offer(methods) {
    const pairs = PAPER_PAIRS.map((name) => ({
      name,
      summary: "One of the example paper's pairs: the sum of both descriptors' ranks.",
      takes: ["like"],
      options: [],
    }));
    this.#methods = new Map([...methods, ...pairs].map((method) => [method.name, method]));
    /** @type {Map<string, HTMLOptGroupElement>} */
    const groups = new Map();
    for (const { name, takes } of this.#methods.values()) {
      const label =
        takes.length > 1
          ? "Any query"
          : ({ sketch: "By sketch", like: "By example", text: "By words" }[takes[0]] ?? "");
      const group = groups.get(label) ?? make("optgroup", { label });
      group.append(new Option(name, name));
      groups.set(label, group);
    }
    this.#list.replaceChildren(...groups.values());
    this.#list.value = DEFAULT;
    this.#rebuild();
  }

  get name() {
    return this.#list.value || DEFAULT;
  }

  /** The parts of a query that the method accepts. A fusion takes what its members take. */
  get takes() {
    const { takes = ["sketch", "like", "text"], options = [] } = this.#methods.get(this.name) ?? {};
    const measures = this.#values.measures ?? options.find(({ name }) => name === "measures")?.default;
    if (typeof measures !== "string") return takes;
    const members = measures.split("+").map((name) => this.#methods.get(name)?.takes ?? takes);
    return takes.filter((part) => members.flat().includes(part));
  }

  /** @returns {Query["method"]} */
  get request() {
    const ticked = [...this.#plain.values()].filter((box) => box.checked && !box.disabled);
    const options = { ...this.#values, ...Object.fromEntries(ticked.map((box) => [box.name, true])) };
    return Object.keys(options).length
      ? /** @type {Query["method"]} */ ({ name: this.name, ...options })
      : this.name;
  }

  /** Takes over the boxes ticked on a printed sheet, in place of the last sheet's. @param {Record<string, OptionValue>} options */
  applyTicked(options) {
    for (const name of [...this.#ticked, ...Object.keys(options)]) {
      const box = this.#plain.get(name);
      if (box) box.checked = Boolean(options[name]);
      else if (name in options && this.#has(name)) this.#values[name] = options[name];
      else delete this.#values[name];
    }
    this.#ticked = Object.keys(options);
    this.#rebuild();
  }

  get #values() {
    const values = this.#settings.get(this.name) ?? {};
    this.#settings.set(this.name, values);
    return values;
  }

  /** @param {string} option */
  #has(option) {
    return this.#methods.get(this.name)?.options.some(({ name }) => name === option) ?? false;
  }

  #rebuild() {
    const { summary = "", options = [] } = this.#methods.get(this.name) ?? {};
    setText("method-summary", summary);
    for (const [name, box] of this.#plain) box.disabled = !this.#has(name);
    const rows = options
      .filter(({ name }) => !this.#plain.has(name))
      .map((option) =>
        optionRow(option, this.#values[option.name] ?? option.default, (value) => {
          this.#values[option.name] = value;
          this.#changed();
        }),
      );
    byId("method-options").replaceChildren(...rows);
    this.#changed();
  }

  /** The badge tells of settings that the closed panel would hide. */
  #changed() {
    const adjusted = Object.keys(this.#values).length > 0;
    say("method-badge", adjusted ? `${this.name}, adjusted` : this.name === DEFAULT ? "" : this.name);
    this.dispatchEvent(new Event("change"));
  }
}
