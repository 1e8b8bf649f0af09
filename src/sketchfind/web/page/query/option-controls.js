// A form control for each kind of option that a method can declare.

/** @import { OptionInfo } from "../schema.js" */
/** @import { OptionValue } from "../types.js" */
import { clamp, make } from "../dom.js";

/** @typedef {(value: OptionValue) => void} Setter */

/** @param {OptionInfo} option @param {OptionValue} value @param {Setter} set */
export function optionRow(option, value, set) {
  const control = CONTROLS[option.kind](option, value, set);
  return make(
    "label",
    { className: "option" },
    make("span", {}, option.label),
    control,
    make("small", {}, option.help),
  );
}

/** @type {Record<OptionInfo["kind"], (option: OptionInfo, value: OptionValue, set: Setter) => HTMLElement>} */
const CONTROLS = {
  flag({ name }, value, set) {
    const box = make("input", {
      type: "checkbox",
      name,
      checked: Boolean(value),
      onchange: () => set(box.checked),
    });
    return box;
  },

  integer: (option, value, set) => numberBox(option, Number(value), set),

  choice: ({ name, choices, stored }, value, set) => listOf(name, stored ?? choices, value, set),

  range(option, value, set) {
    const ends = Array.isArray(value) ? [...value] : [Number(value), Number(value)];
    const [from, to] = ["from", "to"].map((word, index) => {
      const box = numberBox(option, ends[index], (end) => {
        ends[index] = end;
        set([Math.min(...ends), Math.max(...ends)]);
      });
      box.ariaLabel = `${option.label}, ${word}`;
      return box;
    });
    return make("span", { className: "row" }, from, "to", to);
  },

  text({ name, choices, stored }, value, set) {
    if (stored) return listOf(name, stored, value, set);
    const box = make("input", {
      type: "text",
      name,
      value: String(value),
      onchange: () => set(box.value.trim()),
    });
    const suggestions = make(
      "datalist",
      { id: `choices-${name}` },
      ...choices.map((choice) => new Option(choice)),
    );
    box.setAttribute("list", suggestions.id);
    return make("span", {}, box, suggestions);
  },
};

/** @param {string} name @param {(string | number)[]} choices @param {OptionValue} value @param {Setter} set */
function listOf(name, choices, value, set) {
  const list = make("select", { name, onchange: () => set(choices[list.selectedIndex]) });
  list.append(...choices.map((choice) => new Option(`${choice}`, `${choice}`, false, choice === value)));
  return list;
}

/** @param {OptionInfo} option @param {number} value @param {(value: number) => void} set */
function numberBox({ name, low, high, stored }, value, set) {
  if (stored) return listOf(name, stored, value, (chosen) => set(Number(chosen)));
  const box = make("input", {
    type: "number",
    name,
    min: String(low),
    max: String(high),
    value: String(value),
  });
  box.addEventListener("change", () => {
    box.valueAsNumber = clamp(Math.round(box.valueAsNumber || 0), low, high);
    set(box.valueAsNumber);
  });
  return box;
}
