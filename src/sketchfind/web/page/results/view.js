// Where the user is in the results: the place in the list, the open stacks and the open picture.
// Each change goes into the state, and a state from the history puts them all back.

/** @import { Hit } from "../schema.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Searcher } from "./searcher.js" */
import { asProblem, call, Problem } from "../api.js";
import { toast } from "../toast.js";
import { report } from "../using/actions.js";

const SCROLL_REST_MS = 200;

export class View {
  /** @param {Store} store @param {Searcher} searcher @param {Grid} grid @param {Viewer} viewer */
  constructor(store, searcher, grid, viewer) {
    this.store = store;
    this.searcher = searcher;
    this.grid = grid;
    this.viewer = viewer;
    store.addEventListener("restore", () => this.#restore());
    let timer = 0;
    const waitForRest = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#remember(), SCROLL_REST_MS);
    };
    addEventListener("scroll", waitForRest, { passive: true });
  }

  /** @param {Hit} hit @param {number} position */
  openPicture(hit, position) {
    const { listing } = this.grid;
    this.#remember();
    this.store.openPicture(hit.id, listing?.cellAt(position).index ?? 0);
    this.viewer.open({ picture: hit, hit, listing, position });
  }

  /** @param {number} position Of any of its tiles. */
  async toggleStack(position) {
    const { listing } = this.grid;
    if (!listing) return;
    const { index, member, isOpen } = listing.cellAt(position);
    if (isOpen) listing.closeStack(index);
    else await listing.openStack(index).catch((error) => report("The stack cannot be opened", error));
    if (listing !== this.grid.listing) return;
    this.grid.layOut();
    if (member) this.grid.focus(listing.positionOf(index));
    this.#remember();
  }

  #remember() {
    const { listing } = this.grid;
    if (!listing || this.searcher.busy) return;
    this.store.look({ top: listing.cellAt(this.grid.top).index, stacks: listing.opened });
  }

  async #restore() {
    const { store, grid } = this;
    const { turn } = store;
    const { top, stacks, picture, index } = store.state;
    if (!picture) this.viewer.close();
    await this.searcher.idle();
    const { listing } = grid;
    if (listing) {
      for (const each of listing.opened) if (!stacks.includes(each)) listing.closeStack(each);
      for (const each of stacks) await listing.openStack(each).catch(asProblem);
      if (picture) await listing.hitAt(index);
      if (turn !== store.turn) return;
      grid.layOut();
      if (top !== listing.cellAt(grid.top).index) grid.scrollTo(listing.positionOf(top));
    }
    if (picture && turn === store.turn) await this.#reopen(picture, index);
  }

  /** @param {string} id @param {number} index */
  async #reopen(id, index) {
    const { store, viewer } = this;
    const [{ turn }, { listing }] = [store, this.grid];
    const position = listing?.find(id) ?? -1;
    const hit = position >= 0 && listing?.cellAt(position).hit;
    if (hit) return viewer.open({ picture: hit, hit, listing, position });
    const files = await call("GET /api/pictures/{id}", { parameters: { id } }).catch(asProblem);
    if (turn !== store.turn) return;
    if (!(files instanceof Problem)) {
      return viewer.open({
        picture: files[0],
        hit: null,
        listing,
        position: listing?.positionOf(index) ?? 0,
      });
    }
    viewer.close();
    store.look({ picture: null, depth: 0 });
    if (files.body.kind === "not_found") toast("That picture is no longer in the library.");
    else report("The picture cannot be shown", files);
  }
}
