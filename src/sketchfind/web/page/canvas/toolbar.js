// The controls around the canvas: tool, brush size, colour, shape, undo, redo and clear.

/** @import { Brush, Tool } from "./types.js" */
/** @import { DrawingHistory } from "./history.js" */
import { byId, icon, inputsIn, make, onClick, say } from "../dom.js";
import { blank, reshaped, shapeOf } from "./geometry.js";
import { isBlank } from "./visible.js";

/** Each has an icon of its own name. @type {Record<Tool, {name: string, key: string, title: string, hint: string}>} */
export const TOOLS = {
  pen: { name: "Pen", key: "P", title: "Pen", hint: "Draw the main outlines." },
  label: {
    name: "Label",
    key: "T",
    title: "Name what you cannot draw",
    hint: "Drag a box, or tap a drawn thing, and name it.",
  },
  paint: { name: "Colour", key: "C", title: "Paint the colours you remember", hint: "" },
  eraser: { name: "Eraser", key: "E", title: "Eraser", hint: "Rub out anything." },
  empty: { name: "Nothing", key: "N", title: "Nothing was here", hint: "Mark where nothing was." },
  focus: { name: "Matters", key: "F", title: "This part matters", hint: "Circle or mark what matters most." },
  move: { name: "Move", key: "M", title: "Move and scale", hint: "Drag to move. Drag a corner to scale." },
};
const PALETTE = {
  Red: "#d2352c",
  Orange: "#ee8a2b",
  Yellow: "#f2d13e",
  Green: "#4c9a3f",
  Blue: "#3d8fe0",
  Purple: "#8450b5",
  Pink: "#eeaaa8",
  Brown: "#7d5233",
  White: "#ffffff",
  Grey: "#8c8f96",
  Black: "#16161a",
};

export class Toolbar extends EventTarget {
  /** @type {Tool} */
  tool = "pen";
  #widths = { pen: 4, eraser: 40, paint: 70, empty: 80, focus: 50, label: 0, move: 0 };
  #size = byId("brush-size", HTMLInputElement);
  #colour = byId("colour", HTMLInputElement);

  /** @param {DrawingHistory} history */
  constructor(history) {
    super();
    byId("tools").replaceChildren(...Object.entries(TOOLS).map(toolButton));
    for (const input of inputsIn("tools")) {
      input.addEventListener("change", () => this.choose(/** @type {Tool} */ (input.value)));
    }
    for (const input of inputsIn("shapes")) {
      input.addEventListener("change", () => history.commit(reshaped(history.current, input.value)));
    }
    this.#size.addEventListener("input", () => this.resizeBrush(0));
    this.#fillPalette();
    onClick("undo", () => history.undo());
    onClick("redo", () => history.redo());
    onClick("clear", () => {
      history.replace(blank(history.current));
      if (this.tool !== "label") this.choose("pen");
    });
    history.addEventListener("change", () => reflect(history));
    reflect(history);
    this.choose("pen");
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.tool = tool;
    for (const input of inputsIn("tools")) input.checked = input.value === tool;
    say("tool-hint", TOOLS[tool].hint);
    byId("palette").hidden = tool !== "paint";
    this.#size.hidden = ["pen", "label", "move"].includes(tool);
    this.#size.valueAsNumber = this.#widths[tool];
    this.dispatchEvent(new Event("change"));
  }

  /** @param {number} change */
  resizeBrush(change) {
    if (this.#size.hidden) return;
    this.#size.valueAsNumber += change;
    this.#widths[this.tool] = this.#size.valueAsNumber;
  }

  /** @param {Brush} tool */
  brush(tool) {
    return { tool, width: this.#widths[tool], colour: tool === "paint" ? this.#colour.value : "#000000" };
  }

  #fillPalette() {
    const swatches = Object.entries(PALETTE).map(([name, value]) => {
      const swatch = make("input", { type: "radio", name: "swatch", value, ariaLabel: name, title: name });
      swatch.style.background = value;
      swatch.addEventListener("change", () => {
        this.#colour.value = value;
      });
      return swatch;
    });
    const markChosen = () => {
      for (const swatch of swatches) swatch.checked = swatch.value === this.#colour.value;
    };
    byId("palette").prepend(...swatches);
    this.#colour.addEventListener("input", markChosen);
    markChosen();
  }
}

/** @param {[string, (typeof TOOLS)[Tool]]} entry */
function toolButton([value, { name, key, title }]) {
  const radio = make("input", { type: "radio", name: "tool", value, ariaKeyShortcuts: key });
  return make("label", { title: `${title} (${key})` }, radio, icon(value), make("span", {}, name));
}

/** @param {DrawingHistory} history */
function reflect({ current, past, future }) {
  const usable = {
    undo: past.length,
    redo: future.length,
    clear: current.strokes.length + current.labels.length,
    save: !isBlank(current),
  };
  for (const [id, isUsable] of Object.entries(usable)) byId(id, HTMLButtonElement).disabled = !isUsable;
  const shape = shapeOf(current);
  for (const input of inputsIn("shapes")) input.checked = input.value === shape;
  const paper = /-(US|CA|MX|PH)$/.test(navigator.language) ? "letter" : "a4";
  byId("sheet", HTMLAnchorElement).href = `api/sheet?paper=${paper}&shape=${shape ?? "landscape"}`;
}
