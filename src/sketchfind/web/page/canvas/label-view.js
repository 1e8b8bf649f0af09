// Shows the labels over the canvas. They are elements, so that they take any script, the focus and a text field.

/** @import { Box, Label, Size } from "./types.js" */
import { icon, make } from "../dom.js";
import { areaOf, clipped, place } from "./boxes.js";

const MOST_CHARACTERS = 200; // the server's limit
const BACKDROP = 1 / 3; // of the canvas: a drag inside so large a label, such as "beach", draws another
const KEYS = "Enter edits it, the arrow keys move it, with Shift they resize it, and Delete removes it.";

export class LabelView {
  element = make("div", { id: "labels" });
  field = make("input", {
    id: "label-text",
    type: "text",
    dir: "auto",
    maxLength: MOST_CHARACTERS,
    autocomplete: "off",
    autocapitalize: "off",
    enterKeyHint: "done",
    ariaLabel: "What was here?",
    placeholder: "What was here?",
  });
  /** The field stays in one place in the document, as moving it would end an input method's composition. */
  #editor = make(
    "div",
    { className: "label editor", hidden: true },
    make("span", { className: "name" }, this.field),
  );
  #ghost = make("div", { className: "label ghost", hidden: true });
  /** @type {HTMLElement[]} */
  items = [];

  constructor() {
    this.element.append(this.#ghost, this.#editor);
  }

  /** @param {Label[]} labels @param {Size} canvas @param {{active: boolean, edited: number}} state */
  show(labels, canvas, { active, edited }) {
    for (const item of this.items.splice(labels.length)) item.remove();
    labels.forEach(({ text, box }, index) => {
      this.items[index] ??= this.element.appendChild(newItem());
      const [item, shown] = [this.items[index], clipped(box, canvas)];
      const share = areaOf(shown) / (canvas.width * canvas.height);
      place(item, shown, canvas);
      Object.assign(item, { tabIndex: active ? 0 : -1, ariaLabel: `Label: ${text}` });
      item.style.setProperty("--level", String(Math.round(100 * (1 - share)))); // the smaller, the higher
      item.classList.toggle("backdrop", share > BACKDROP);
      item.classList.toggle("edited", index === edited);
      item.classList.toggle("unnamed", !text);
      item.getElementsByTagName("bdi")[0].textContent = text;
      if (index === edited) place(this.#editor, shown, canvas);
    });
    this.#editor.hidden = edited < 0;
  }

  /** Outlines what a tap would label. @param {Box | undefined} box @param {Size} canvas */
  hint(box, canvas) {
    this.#ghost.hidden = !box;
    if (box) place(this.#ghost, box, canvas);
  }

  /** The label that an event is on (-1 for none), and which part of it. @param {Event} event */
  hit({ target }) {
    const part = target instanceof Element ? target.closest("[data-part]") : null;
    return {
      index: this.items.findIndex((item) => item.contains(part)),
      part: part?.getAttribute("data-part") ?? "",
    };
  }

  /** Where each label's words are, in the canvas's units. @param {Size} canvas @returns {Box[]} */
  names(canvas) {
    const { x, y, width } = this.element.getBoundingClientRect();
    const scale = canvas.width / width;
    return this.items.map((item) => {
      const { left, top, right, bottom } = item.getElementsByTagName("bdi")[0].getBoundingClientRect();
      return [(left - x) * scale, (top - y) * scale, (right - x) * scale, (bottom - y) * scale];
    });
  }
}

function newItem() {
  /** @param {HTMLElement} element @param {string} part */
  const as = (part, element) => {
    element.dataset.part = part;
    return element;
  };
  const remove = make(
    "button",
    { tabIndex: -1, ariaLabel: "Remove the label", title: "Remove" },
    icon("close"),
  );
  const name = as("name", make("span", { className: "name" }, make("bdi"), as("remove", remove)));
  const corners = ["top left", "top right", "bottom left", "bottom right"].map((corner) =>
    as(corner, make("i")),
  );
  return as(
    "box",
    make("div", { className: "label", role: "group", ariaDescription: KEYS }, ...corners, name),
  );
}

/** What the blank canvas shows while the Label tool is chosen. */
export function labelInvitation() {
  /** @type {[string, Box][]} */
  const examples = [
    ["grandma", [2, 26, 30, 100]],
    ["birthday cake", [38, 68, 70, 100]],
    ["window", [66, 16, 98, 50]],
  ];
  const boxes = examples.map(([text, box]) => {
    const example = make("div", { className: "label" }, make("span", { className: "name" }, text));
    place(example, box, { width: 100, height: 100 });
    return example;
  });
  return make(
    "div",
    { id: "label-invitation" },
    make("figure", { ariaHidden: "true" }, ...boxes),
    make("strong", {}, "Name what you cannot draw"),
    make("span", {}, "Drag a box where it was, and type any words"),
  );
}
