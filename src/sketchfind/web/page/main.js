// Joins the parts. Whatever the user asks for goes into the store, and a change there starts a search.

/** @import { Status } from "./schema.js" */
import { call } from "./api.js";
import { DrawingHistory } from "./canvas/history.js";
import { Pad } from "./canvas/pad.js";
import { Toolbar } from "./canvas/toolbar.js";
import { onClick } from "./dom.js";
import { Files } from "./files.js";
import { showHelp } from "./help.js";
import { listenForKeys } from "./keys.js";
import { LibraryPanel } from "./library/panel.js";
import { connectBox } from "./query/boxes.js";
import { Chips } from "./query/chips.js";
import { Completions } from "./query/completions.js";
import { compose } from "./query/compose.js";
import { Examples } from "./query/examples.js";
import { MethodPanel } from "./query/methods.js";
import { Suggestions } from "./query/suggestions.js";
import { Previews } from "./results/previews.js";
import { Results } from "./results/results.js";
import { connectDrawing } from "./state/drawing.js";
import { SEARCH_PARTS } from "./state/state.js";
import { Store } from "./state/store.js";
import { Monitor } from "./status.js";
import { Studio } from "./studio.js";

const store = new Store();
const history = new DrawingHistory();
const toolbar = new Toolbar(history);
const pad = new Pad(history, toolbar);
const examples = new Examples(store);
const methods = new MethodPanel(store);
const files = new Files(history, methods, examples);
const libraryPanel = new LibraryPanel();
const monitor = new Monitor(hear);
const results = new Results(store, examples, new Chips(store, methods), {
  query: () => compose(store.state, pad.drawing, methods.request),
  aspect: () => history.current.width / history.current.height,
  lost: (problem) => monitor.lose(problem),
});
const { searcher, grid } = results;

/** @type {Status | null} */
let lastHeard = null;

connectDrawing(store, history);
new Completions(store);
connectBox(store, "words");
connectBox(store, "filter");
new Suggestions(store);
new Previews(pad, searcher);
new Studio(store, history, toolbar, grid);
listenForKeys(toolbar, grid);
store.watch(SEARCH_PARTS, () => searcher.search());
methods.addEventListener("change", () => searcher.search());
onClick("show-help", showHelp);
store.restore();
monitor.run();

/** @param {Status} status @param {boolean} recovered */
async function hear(status, recovered) {
  libraryPanel.update(status);
  // What the index stores decides which methods and options there are.
  if (!lastHeard || (!status.progress && (lastHeard.progress || status.revision !== lastHeard.revision))) {
    methods.offer(await call("GET /api/methods"));
    results.shortlist.load();
  }
  results.refresher.hear(status, recovered);
  const before = lastHeard;
  lastHeard = status;
  if (!before) searcher.start();
  if (status.collection.title !== (before?.collection.title ?? null)) store.look({}); // renames the tab
  if (status.inbox && status.inbox !== before?.inbox) await files.openInbox(!before);
}
