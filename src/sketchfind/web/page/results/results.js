// Shows what the state asks for: searches when it changes, and puts the grid and the viewer where it says.

/** @import { Chips } from "../query/chips.js" */
/** @import { Examples } from "../query/examples.js" */
/** @import { Hit, Status } from "../schema.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Query } from "../types.js" */
/** @import { Listing } from "./listing.js" */
import * as api from "../api.js";
import { byId, onClick } from "../dom.js";
import { showFilterError } from "../query/boxes.js";
import { showsShortlist } from "../query/compose.js";
import { Timeline } from "../query/timeline.js";
import { FIRST_VIEW } from "../state/state.js";
import { toast } from "../toast.js";
import { Selection } from "../using/selection.js";
import { Shortlist } from "../using/shortlist.js";
import { Viewer } from "../viewer/viewer.js";
import { Grid } from "./grid.js";
import { listenToGrid } from "./grid-input.js";
import { Searcher } from "./searcher.js";
import { summarise, summariseFailure } from "./summary.js";

const REFRESH_EVERY_MS = 4000;
const SCROLL_REST_MS = 200;

/**
 * @typedef {object} Asker The rest of the page, as the results need it.
 * @property {() => Query} query
 * @property {() => number} aspect Of the canvas, which the tiles follow.
 * @property {(problem: api.Problem) => void} lost
 */

export class Results {
  #shownAt = 0;
  #isStale = false;
  /** The library as the server last told of it. */
  #library = "";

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
    this.viewer = new Viewer(store, examples, this.shortlist, {
      closed: (position) => this.grid.focus(position),
      openStack: (position) => this.#toggleStack(position),
    });
    listenToGrid(this.grid, {
      open: (hit, position, event) => this.#click(hit, position, event),
      select: (hit, position, { shiftKey }) => this.selection.toggle(hit, position, shiftKey),
      like: (hit) => examples.usePictures([hit], "like"),
      unlike: (hit) => this.grid.listing?.answer.ranked && examples.usePictures([hit], "unlike"),
      stack: (_, position) => this.#toggleStack(position),
      keep: (hit) => this.shortlist.toggle([hit]),
    });
    this.selection.addEventListener("change", () => this.grid.render());
    this.shortlist.addEventListener("change", () => {
      this.#isStale ||= showsShortlist(store.state);
      if (this.#isStale && !this.viewer.isOpen && !this.grid.isScrolled) this.searcher.refresh();
      this.grid.render();
    });
    this.searcher.addEventListener("idle", () => this.grid.render());
    store.addEventListener("restore", () => this.#restoreView());
    onClick("refresh", () => {
      store.look(FIRST_VIEW);
      this.searcher.refresh();
    });
    this.#rememberScrolling();
  }

  /**
   * New pictures appear by themselves, but never under someone who is looking through the hits.
   * @param {Status} status @param {boolean} recovered From a lost connection.
   */
  keepUp({ revision, progress }, recovered) {
    const { grid, searcher } = this;
    const library = `${revision} ${progress === null}`;
    const isListed = progress && grid.listing?.length && revision === grid.listing.answer.revision;
    this.#isStale ||= recovered || (this.#library !== "" && this.#library !== library && !isListed);
    this.#library = library;
    if (recovered) searcher.search(); // one that was lost
    if (!this.#isStale || searcher.busy) return;
    const isDue = !grid.listing?.length || performance.now() - this.#shownAt > REFRESH_EVERY_MS;
    const isRead =
      grid.isScrolled ||
      this.viewer.isOpen ||
      this.selection.isOn ||
      grid.listing?.opened.length ||
      grid.element.querySelector(":hover, :focus-visible");
    if (isRead) byId("refresh").hidden = false;
    else if (isDue) searcher.refresh();
  }

  /** @param {Listing | api.Problem} outcome */
  #show(outcome) {
    const { filter } = this.store.state;
    const failed = outcome instanceof api.Problem;
    if (failed && outcome.status === api.UNREACHABLE) return this.asker.lost(outcome);
    const isTypo = failed && typeof outcome.body.position === "number" && filter.trim() !== "";
    showFilterError(isTypo ? outcome : null, filter);
    [this.#shownAt, this.#isStale] = [performance.now(), false];
    byId("refresh").hidden = true;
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

  /** @param {Hit} hit @param {number} position @param {MouseEvent | KeyboardEvent} event */
  #click(hit, position, { shiftKey, ctrlKey, metaKey }) {
    const { listing } = this.grid;
    if (this.selection.isOn || shiftKey || ctrlKey || metaKey)
      return this.selection.toggle(hit, position, shiftKey);
    this.#rememberTop();
    this.store.openPicture(hit.id, listing?.cellAt(position).index ?? 0);
    this.viewer.open({ picture: hit, hit, listing, position });
  }

  /** @param {number} position Of any of its tiles. */
  #toggleStack(position) {
    const { listing } = this.grid;
    if (!listing) return;
    const { index } = listing.cellAt(position);
    listing.toggleStack(index);
    this.store.look({ stacks: listing.opened });
    this.grid.layOut();
    if (position !== listing.positionOf(index)) this.grid.focus(listing.positionOf(index));
  }

  async #restoreView() {
    const { store, grid, viewer } = this;
    const { turn } = store;
    const { top, stacks, picture: id, index } = store.state;
    if (!id) viewer.close();
    await this.searcher.idle();
    const { listing } = grid;
    await listing?.openStacks(stacks);
    if (id) await listing?.hitAt(index);
    if (turn !== store.turn) return;
    const position = id && listing ? listing.reveal(id) : -1;
    grid.layOut();
    if (listing && top !== listing.cellAt(grid.top).index) grid.scrollTo(listing.positionOf(top));
    if (!id) return;
    const hit = (position >= 0 && listing?.cellAt(position).hit) || null;
    const [picture] = hit
      ? [hit]
      : await api.call("GET /api/pictures/{id}", { parameters: { id } }).catch(() => []);
    if (turn !== store.turn) return;
    if (picture)
      return viewer.open({
        picture,
        hit,
        listing,
        position: hit ? position : (listing?.positionOf(index) ?? 0),
      });
    viewer.close();
    store.look({ picture: null, depth: 0 });
    toast("That picture is no longer in the library.");
  }

  #rememberScrolling() {
    let timer = 0;
    const restart = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#rememberTop(), SCROLL_REST_MS);
    };
    addEventListener("scroll", restart, { passive: true });
  }

  #rememberTop() {
    const top = this.grid.listing?.cellAt(this.grid.top).index ?? 0;
    if (!this.searcher.busy && top !== this.store.state.top) this.store.look({ top });
  }
}
