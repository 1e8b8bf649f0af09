// Joins the parts: a change to the drawing, the boxes, the example or the options starts a search.

/** @import { Hit, Status } from "./schema.js" */
/** @import { Query } from "./types.js" */
/** @import { Listing } from "./results/listing.js" */
import * as api from "./api.js";
import { DrawingHistory } from "./canvas/history.js";
import { Pad } from "./canvas/pad.js";
import { Toolbar } from "./canvas/toolbar.js";
import { byId, onClick } from "./dom.js";
import { Files } from "./files.js";
import { listenForKeys } from "./keys.js";
import { LibraryPanel } from "./library/panel.js";
import { Boxes } from "./query/boxes.js";
import { compose } from "./query/compose.js";
import { Example } from "./query/example.js";
import { MethodPanel } from "./query/methods.js";
import { Grid } from "./results/grid.js";
import { Searcher } from "./results/searcher.js";
import { summarise, summariseFailure } from "./results/summary.js";
import { Viewer } from "./results/viewer.js";
import { Monitor } from "./status.js";

const REFRESH_EVERY_MS = 4000;

const history = new DrawingHistory();
const toolbar = new Toolbar(history);
const pad = new Pad(history, toolbar);
const boxes = new Boxes();
const example = new Example();
const methods = new MethodPanel();
const files = new Files(history, methods, example);
const libraryPanel = new LibraryPanel();
const monitor = new Monitor(hear);
const searcher = new Searcher(ask, show);
const like = (/** @type {Hit} */ hit) => example.useHit(hit);
/** @type {Grid} */
const grid = new Grid(
  (index) => grid.listing && viewer.open(grid.listing, index),
  like,
  () => !searcher.busy, // a page of the old results would supersede the search for the new ones
);
const viewer = new Viewer({
  like,
  filter: (filter) => boxes.setFilter(filter),
  closed: (index) => grid.focus(index),
});

/** The state of the index at the last search. */
let searched = { state: "", at: 0, lost: false };
/** @type {Status | null} */
let lastHeard = null;

for (const part of [history, boxes, example, methods])
  part.addEventListener("change", () => searcher.search());
onClick("refresh", () => searcher.search());
onClick("clear-filter", () => boxes.setFilter(""));
onClick("show-help", () => byId("help", HTMLDialogElement).showModal());
onClick("to-canvas", () => scrollTo(0, 0));
listenForKeys(toolbar, grid);
monitor.run();

function ask() {
  searched = { state: stateOf(monitor.status), at: performance.now(), lost: false };
  byId("refresh").hidden = true;
  return { ...compose(history.current, example, boxes, methods), limit: grid.screenful };
}

/** @param {Listing | api.Problem} outcome @param {Query} query @param {string} remark */
function show(outcome, query, remark) {
  const aspect = history.current.width / history.current.height;
  const isFilterError = outcome instanceof api.Problem && typeof outcome.body.position === "number";
  boxes.showError(isFilterError ? outcome : null, query.filter);
  if (!(outcome instanceof api.Problem)) {
    summarise(outcome, remark, monitor.status);
    grid.show(outcome, aspect);
  } else if (outcome.status === api.UNREACHABLE) {
    searched.lost = true;
    monitor.lose(outcome);
  } else if (!isFilterError) {
    summariseFailure(outcome.message, monitor.status);
    grid.show(null, aspect);
  }
}

/** @param {Status} status @param {boolean} recovered */
async function hear(status, recovered) {
  libraryPanel.update(status);
  if (recovered) searched.state = ""; // thumbnails may have failed meanwhile
  // Offering the methods starts the first search.
  if (!lastHeard) methods.offer(await api.call("GET /api/methods"));
  else if (searched.lost) searcher.search();
  else if (stateOf(status) !== searched.state) refreshGently();
  if (lastHeard && status.inbox && status.inbox !== lastHeard.inbox) await files.openInbox();
  lastHeard = status;
}

/** New pictures appear by themselves, but never under someone who is drawing or looking through the hits. */
function refreshGently() {
  const isDue = !grid.listing?.length || performance.now() - searched.at > REFRESH_EVERY_MS;
  if (grid.isScrolled || viewer.isOpen) byId("refresh").hidden = false;
  else if (isDue && !pad.inUse && !searcher.busy) searcher.search();
}

/** @param {Status | null} status */
function stateOf(status) {
  return `${status?.revision} ${status?.progress === null}`;
}
