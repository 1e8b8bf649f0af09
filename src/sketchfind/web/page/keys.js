// The keys that work anywhere on the page. The canvas, the grid and the viewer have their own.

/** @import { Toolbar } from "./canvas/toolbar.js" */
/** @import { Tool } from "./canvas/types.js" */
/** @import { Grid } from "./results/grid.js" */
import { TOOLS } from "./canvas/toolbar.js";
import { byId, isTyping } from "./dom.js";

/** @param {Toolbar} toolbar @param {Grid} grid */
export function listenForKeys(toolbar, grid) {
  const press = (/** @type {string} */ id) => () => byId(id).click();
  /** @type {Record<string, () => void>} */
  const actions = {
    "[": () => toolbar.resizeBrush(-10),
    "]": () => toolbar.resizeBrush(10),
    "/": () => byId("words").focus(),
    r: () => grid.focus(),
    "?": press("show-help"),
    delete: press("clear"),
    "ctrl+z": press("undo"),
    "ctrl+shift+z": press("redo"),
    "ctrl+y": press("redo"),
    "ctrl+o": press("open"),
    "ctrl+s": press("save"),
  };
  for (const [tool, { key }] of Object.entries(TOOLS)) {
    actions[key.toLowerCase()] = () => {
      toolbar.choose(/** @type {Tool} */ (tool));
      if (tool === "label" || tool === "move") byId("pad").focus(); // where their own keys work
    };
  }
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isTyping(event) || event.altKey || document.querySelector("dialog[open]"))
      return;
    const modifiers = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "";
    const action = actions[modifiers + event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    if (!isStrayDelete(event)) action();
  });
}

/** Held down after removing a label, or pressed on a picture, it is not meant to clear the canvas. @param {KeyboardEvent} event */
function isStrayDelete({ key, repeat, target }) {
  return key === "Delete" && (repeat || (target instanceof Node && byId("results").contains(target)));
}
