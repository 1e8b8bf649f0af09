// Keeps the canvas and the state's drawing the same. All the strokes of one drawing are one step for Back,
// since Undo is there for single strokes.

/** @import { DrawingHistory } from "../canvas/history.js" */
/** @import { Store } from "./store.js" */

/** @param {Store} store @param {DrawingHistory} history */
export function connectDrawing(store, history) {
  let restoring = false;
  history.addEventListener("replace", () => restoring || store.endRun());
  history.addEventListener("change", () => {
    if (!restoring) store.search({ drawing: history.current }, "drawing");
  });
  store.watch(["drawing"], ({ drawing }) => {
    if (drawing === history.current) return;
    restoring = true;
    history.restore(drawing);
    restoring = false;
  });
}
