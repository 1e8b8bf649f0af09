// The Advanced panel, which is built from the server's list of methods.

/** @import { MethodInfo } from "../schema.js" */
/** @import { Store } from "../state/store.js" */
/** @import { OptionValue, Query } from "../types.js" */
import { byId, make, onClick, setText } from "../dom.js";
import { DEFAULT_METHOD } from "../state/state.js";
import { optionRow } from "./option-controls.js";

/** @type {Record<string, string>} */
const GROUPS = { sketch: "By sketch", like: "By example", text: "By words" };

/** Fires "change" when the request changes without a change of the state. */
export class MethodPanel extends EventTarget {
  /** @type {Map<string, MethodInfo>} */
  #methods = new Map();
  #list = byId("method", HTMLSelectElement);
  /** The boxes ticked on the printed sheet that is on the canvas. @type {Record<string, OptionValue>} */
  #ticked = {};
  /** While a control reports its value. Building the controls anew would take the focus from it. */
  #editing = false;

  /** @param {Store} store */
  constructor(store) {
    super();
    this.store = store;
    this.#list.addEventListener("change", () => store.search({ method: this.#list.value, options: {} }));
    // Under a tall canvas, the panel would open out of sight.
    byId("advanced").addEventListener("toggle", () => this.#list.scrollIntoView({ block: "nearest" }));
    onClick("reset-method", () => this.reset());
    store.watch(["method", "options"], () => this.#render());
  }

  /** @param {MethodInfo[]} methods */
  offer(methods) {
    const usable = methods.filter(({ stored }) => stored);
    if (JSON.stringify(usable) === JSON.stringify([...this.#methods.values()])) return;
    this.#methods = new Map(usable.map((method) => [method.name, method]));
    /** @type {Map<string, HTMLOptGroupElement>} */
    const groups = new Map();
    for (const { name, takes } of usable) {
      const kinds = takes.flatMap((part) => GROUPS[part] ?? []);
      const label = kinds.length === 1 ? kinds[0] : "Several kinds of query";
      const group = groups.get(label) ?? make("optgroup", { label });
      group.append(new Option(name, name));
      groups.set(label, group);
    }
    this.#list.replaceChildren(...groups.values());
    this.#render();
    this.dispatchEvent(new Event("change"));
  }

  /** @returns {Query["method"]} */
  get request() {
    const [name, options] = [this.store.state.method, Object.fromEntries(this.#adjusted)];
    return this.#adjusted.length ? /** @type {Query["method"]} */ ({ name, ...options }) : name;
  }

  /** Whatever is not as by default, in words. The closed panel would hide it. */
  get description() {
    const { method } = this.store.state;
    const options = this.#adjusted.map(([name, value]) => {
      const label = this.#option(name)?.label ?? name;
      return value === true ? label : `${label}: ${value === false ? "off" : [value].flat().join(" to ")}`;
    });
    return [...(method === DEFAULT_METHOD ? [] : [`Method ${method}`]), ...options].join(", ");
  }

  /** @param {Record<string, OptionValue>} ticked In place of the last sheet's. */
  applyTicked(ticked) {
    this.#ticked = ticked;
    this.#render();
    this.dispatchEvent(new Event("change"));
  }

  reset() {
    this.applyTicked({});
    this.store.search({ method: DEFAULT_METHOD, options: {} });
  }

  /** The options that differ from their defaults. One set by hand outweighs a sheet's tick. */
  get #adjusted() {
    const ticked = Object.entries(this.#ticked).filter(([name]) => this.#option(name));
    return Object.entries({ ...Object.fromEntries(ticked), ...this.store.state.options }).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(this.#option(name)?.default),
    );
  }

  /** @param {string} name */
  #option(name) {
    return this.#methods.get(this.store.state.method)?.options.find((option) => option.name === name);
  }

  #render() {
    if (this.#editing) return;
    const { method } = this.store.state;
    const { summary = "", options = [] } = this.#methods.get(method) ?? {};
    const values = Object.fromEntries(this.#adjusted);
    this.#list.value = method;
    setText("method-summary", summary);
    const rows = options.map((option) =>
      optionRow(option, values[option.name] ?? option.default, (value) => this.#set(option.name, value)),
    );
    byId("method-options").replaceChildren(...rows);
  }

  /** @param {string} name @param {OptionValue} value */
  #set(name, value) {
    this.#editing = true;
    this.store.search({ options: { ...this.store.state.options, [name]: value } }, `option ${name}`);
    this.#editing = false;
  }
}
