// The keys that work anywhere on the page. The canvas, the grid and the viewer have their own.

/** @import { Toolbar } from "./canvas/toolbar.js" */
/** @import { Grid } from "./results/grid.js" */
import { byId, isTyping } from "./dom.js";

/** @param {Toolbar} toolbar @param {Grid} grid */
export function listenForKeys(toolbar, grid) {
  const press = (/** @type {string} */ id) => () => byId(id).click();
  /** @type {Record<string, () => void>} */
  const actions = {
    p: () => toolbar.choose("pen"),
    e: () => toolbar.choose("eraser"),
    c: () => toolbar.choose("paint"),
    n: () => toolbar.choose("empty"),
    f: () => toolbar.choose("focus"),
    m: () => toolbar.choose("move"),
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
  document.addEventListener("keydown", (event) => {
    if (isTyping(event) || event.altKey || document.querySelector("dialog[open]")) return;
    const modifiers = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "";
    const action = actions[modifiers + event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
