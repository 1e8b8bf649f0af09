// Joins the parts that show the results, and shows each answer.

/** @import { Chips } from "../query/chips.js" */
/** @import { Examples } from "../query/examples.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Query } from "../types.js" */
/** @import { Listing } from "./listing.js" */
import * as api from "../api.js";
import { showFilterError } from "../query/boxes.js";
import { showsShortlist } from "../query/compose.js";
import { Timeline } from "../query/timeline.js";
import { Selection } from "../using/selection.js";
import { Shortlist } from "../using/shortlist.js";
import { Viewer } from "../viewer/viewer.js";
import { Grid } from "./grid.js";
import { listenToGrid } from "./grid-input.js";
import { Refresher } from "./refresher.js";
import { Searcher } from "./searcher.js";
import { summarise, summariseFailure } from "./summary.js";
import { View } from "./view.js";

/**
 * @typedef {object} Asker The rest of the page, as the results need it.
 * @property {() => Query} query
 * @property {() => number} aspect Of the canvas, which the tiles follow.
 * @property {(problem: api.Problem) => void} lost
 */

export class Results {
  /** @param {Store} store @param {Examples} examples @param {Chips} chips @param {Asker} asker */
  constructor(store, examples, chips, asker) {
    this.store = store;
    this.chips = chips;
    this.asker = asker;
    this.timeline = new Timeline(store);
    this.shortlist = new Shortlist(store);
    /** @type {Selection} */
    this.selection = new Selection(this.shortlist, examples, () => this.grid.listing);
    /** @type {Searcher} */
    this.searcher = new Searcher(
      () => ({ query: asker.query(), limit: this.grid.screenful }),
      (outcome) => this.#show(outcome),
    );
    /** @type {Grid} */
    this.grid = new Grid(
      (tile) =>
        tile.mark(!!tile.hit && this.selection.has(tile.hit), !!tile.hit && this.shortlist.holds([tile.hit])),
      () => !this.searcher.busy, // a page of the old results would supersede the search for the new ones
    );
    const viewer = new Viewer(store, examples, this.shortlist, {
      closed: (position) => this.grid.focus(position),
      openStack: (position) => view.toggleStack(position),
    });
    /** @type {View} */
    const view = new View(store, this.searcher, this.grid, viewer);
    this.refresher = new Refresher(this.searcher, this.grid, () => viewer.isOpen || this.selection.isOn);
    listenToGrid(this.grid, {
      open: (hit, position, { shiftKey, ctrlKey, metaKey }) =>
        this.selection.isOn || shiftKey || ctrlKey || metaKey
          ? this.selection.toggle(hit, position, shiftKey)
          : view.openPicture(hit, position),
      select: (hit, position, { shiftKey }) => this.selection.toggle(hit, position, shiftKey),
      like: (hit) => examples.usePictures([hit], "like"),
      unlike: (hit) => this.grid.listing?.answer.ranked && examples.usePictures([hit], "unlike"),
      stack: (_, position) => view.toggleStack(position),
      keep: (hit) => this.shortlist.toggle([hit]),
    });
    this.selection.addEventListener("change", () => this.grid.render());
    this.shortlist.addEventListener("change", () => {
      if (showsShortlist(store.state)) this.refresher.markEdited();
      this.grid.render();
    });
    this.searcher.addEventListener("idle", () => this.grid.render());
  }

  /** @param {Listing | api.Problem} outcome */
  #show(outcome) {
    const { filter } = this.store.state;
    const failed = outcome instanceof api.Problem;
    if (failed && outcome.status === api.UNREACHABLE) return this.asker.lost(outcome);
    const isTypo = failed && typeof outcome.body.position === "number" && filter.trim() !== "";
    showFilterError(isTypo ? outcome : null, filter);
    this.refresher.markFresh();
    if (isTypo) return; // the last results stay while it is being typed
    if (failed) summariseFailure(outcome.message);
    else {
      const { ranked, months, missing, revision } = outcome.answer;
      summarise(outcome, this.store);
      this.grid.element.classList.toggle("ranked", ranked);
      this.chips.markMissing(missing);
      this.timeline.update(!ranked || months.length > 0, revision);
    }
    this.grid.show(failed ? null : outcome, this.asker.aspect());
  }
}
