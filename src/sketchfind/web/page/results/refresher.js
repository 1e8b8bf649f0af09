// New pictures appear by themselves, but never under someone who is looking through the hits.

/** @import { Status } from "../schema.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Searcher } from "./searcher.js" */
import { byId, onClick } from "../dom.js";

const EVERY_MS = 4000;

export class Refresher {
  #shownAt = 0;
  #isStale = false;
  /** The library as the server last told of it. */
  #library = "";

  /** @param {Searcher} searcher @param {Grid} grid @param {() => boolean} isInUse Apart from the grid itself. */
  constructor(searcher, grid, isInUse) {
    this.searcher = searcher;
    this.grid = grid;
    this.isInUse = isInUse;
    onClick("refresh", () => searcher.refresh());
  }

  /** A search has been answered. */
  markFresh() {
    [this.#shownAt, this.#isStale] = [performance.now(), false];
    byId("refresh").hidden = true;
  }

  /** The user has changed what is listed, and so expects it to change. */
  markEdited() {
    this.#isStale = true;
    if (!this.isInUse() && !this.grid.isScrolled) this.searcher.refresh();
  }

  /** @param {Status} status @param {boolean} recovered From a lost connection, in which thumbnails may have failed. */
  hear({ revision, progress }, recovered) {
    const { grid, searcher } = this;
    const { listing } = grid;
    const library = `${revision} ${progress === null}`;
    const isListed = progress && listing?.length && revision === listing.answer.revision;
    this.#isStale ||= recovered || (this.#library !== "" && this.#library !== library && !isListed);
    this.#library = library;
    if (recovered) searcher.search(); // one that was lost
    if (!this.#isStale || searcher.busy) return;
    const isPointedAt = grid.element.querySelector(":hover, :focus-visible");
    if (this.isInUse() || grid.isScrolled || listing?.opened.length || isPointedAt)
      byId("refresh").hidden = false;
    else if (!listing?.length || performance.now() - this.#shownAt > EVERY_MS) searcher.refresh();
  }
}
