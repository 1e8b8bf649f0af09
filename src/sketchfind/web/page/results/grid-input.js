// What clicks, keys and the wheel do in the grid.

/** @import { Hit } from "../schema.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Action } from "./tile.js" */

/** @type {Record<string, Action>} */
const KEYS = { l: "like", x: "unlike", s: "stack", k: "keep", " ": "select" };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 40, "=": 40, "-": -40 };

/** @typedef {(hit: Hit, position: number, event: MouseEvent | KeyboardEvent) => unknown} Handler */

/** @param {Grid} grid @param {Record<Action, Handler>} handlers */
export function listenToGrid(grid, handlers) {
  /** @param {Event} event */
  const tileOf = ({ target }) =>
    [...grid.tiles].find(([, { element }]) => target instanceof Node && element.contains(target)) ?? [0];

  grid.element.addEventListener("click", (event) => {
    const [position, tile] = tileOf(event);
    const action = /** @type {Element} */ (event.target).closest("button")?.value;
    if (tile?.hit && action) handlers[/** @type {Action} */ (action)](tile.hit, position, event);
  });

  grid.element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [position, tile] = tileOf(event);
    const action = KEYS[event.key.toLowerCase()];
    const destination = destinationOf(grid, position, event.key);
    if (event.key === " " && event.target !== tile?.opener) return; // it presses that other button
    if (destination !== undefined) grid.focus(destination);
    else if (event.key in ZOOM_KEYS) grid.zoomBy(ZOOM_KEYS[event.key]);
    else if (action && tile?.hit) handlers[action](tile.hit, position, event);
    else return;
    event.preventDefault();
  });

  // A pinch on a trackpad arrives as Ctrl and the wheel.
  const turnWheel = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    grid.zoomBy(-10 * Math.sign(event.deltaY));
  };
  grid.element.addEventListener("wheel", turnWheel, { passive: false });
}

/** @param {Grid} grid @param {number} position @param {string} key */
function destinationOf({ layout }, position, key) {
  const page = Math.max(1, Math.floor(innerHeight / layout.rowHeight) - 1);
  const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page }[key];
  if (rows) return layout.below(position, rows);
  return { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: layout.size - 1 }[key];
}
