// One picture, large, with its facts and the ways that lead on from it.

/** @import { Examples } from "../query/examples.js" */
/** @import { Listing } from "../results/listing.js" */
/** @import { Hit, Lead, Picture } from "../schema.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Shortlist } from "../using/shortlist.js" */
import { call } from "../api.js";
import { byId, onClick } from "../dom.js";
import { hideExplanation, showExplanation } from "../results/why.js";
import { copyLink, copyPaths, copyPicture, download, reveal } from "../using/actions.js";
import { Neighbours } from "./neighbours.js";
import { showPanel } from "./panel.js";
import { Part } from "./part.js";
import { Stage } from "./stage.js";

/**
 * `hit` is null for a picture that was reached by a link or by its time. `position` is that of the last hit shown.
 * @typedef {{picture: Picture, hit: Hit | null, listing: Listing | null, position: number}} Shown
 */

/** @type {Record<string, string>} */
const KEYS = { w: "why", l: "more-like", x: "not-this", k: "keep", s: "open-stack" };
/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

export class Viewer {
  #dialog = byId("viewer", HTMLDialogElement);
  #part = new Part();
  #stage = new Stage((step) => this.#part.isMarking || this.#step(step));
  #neighbours = new Neighbours((picture) => this.#turnAside(picture));
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Lead[]} */
  #leads = [];
  #explaining = false;

  /**
   * @param {Store} store @param {Examples} examples @param {Shortlist} shortlist
   * @param {{closed: (position: number) => void, openStack: (position: number) => void}} grid
   */
  constructor(store, examples, shortlist, grid) {
    this.store = store;
    this.shortlist = shortlist;
    this.grid = grid;
    /** @type {Record<string, (shown: Shown) => unknown>} */
    const actions = {
      "close-viewer": () => this.#dismiss(),
      previous: () => this.#step(-1),
      next: () => this.#step(1),
      why: (shown) => this.#toggleExplanation(shown),
      "more-like": ({ picture }) => this.#leave(() => examples.usePictures([picture], "like")),
      "not-this": ({ picture }) => this.#leave(() => examples.usePictures([picture], "unlike")),
      "find-part": ({ picture }) =>
        this.#leave(() => examples.usePictures([{ ...picture, box: this.#part.box }], "like")),
      keep: ({ picture }) => shortlist.toggle([picture]),
      download: ({ picture }) => download([picture]),
      "copy-picture": ({ picture }) => copyPicture(picture),
      "copy-path": ({ picture }) => copyPaths([picture]),
      "copy-link": ({ picture }) => copyLink(picture),
      reveal: ({ picture }) => reveal(picture),
      "open-stack": ({ position }) => {
        this.#dismiss();
        grid.openStack(position);
      },
    };
    for (const [id, act] of Object.entries(actions)) onClick(id, () => this.#shown && act(this.#shown));
    // On the document, because a button that gets hidden drops the focus out of the dialog.
    document.addEventListener("keydown", (event) => this.#pressKey(event));
    shortlist.addEventListener("change", () => this.#shown && this.#describe(this.#shown));
    // "cancel" comes at once on Escape, but not always. "close" comes late, perhaps after the next opening.
    this.#dialog.addEventListener("cancel", () => this.#dismiss());
    this.#dialog.addEventListener("close", () => this.isOpen || this.#dismiss());
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {Shown} shown */
  open(shown) {
    this.#explaining = false;
    if (!this.isOpen) this.#dialog.showModal();
    this.#show(shown);
  }

  /** Leaves the history alone. */
  close() {
    this.#shown = null;
    this.#stage.stopClip();
    this.#dialog.close();
  }

  /** The user closes it. */
  #dismiss() {
    const shown = this.#shown;
    if (!shown) return;
    this.close();
    this.store.closePicture();
    this.grid.closed(shown.position);
  }

  /** Through the hits, past any that have gone; or through time, once off the list. @param {number} step */
  async #step(step) {
    const shown = this.#shown;
    if (!shown?.hit || !shown.listing) return this.#turnAside(this.#neighbours.beside(step));
    const { listing } = shown;
    for (let position = shown.position + step; position >= 0 && position < listing.size; position += step) {
      await listing.hitAt(listing.cellAt(position).index);
      const { hit, index } = listing.cellAt(position);
      if (shown !== this.#shown || hit === undefined) return;
      if (hit === null) continue;
      this.store.look({ picture: hit.id, index });
      return this.#show({ picture: hit, hit, listing, position });
    }
  }

  /** Leaving the list is a step, so that Back returns to the hit. @param {Picture | undefined} picture */
  #turnAside(picture) {
    const shown = this.#shown;
    if (!picture || !shown || picture.id === shown.picture.id) return;
    if (shown.hit) this.store.openPicture(picture.id, this.store.state.index);
    else this.store.look({ picture: picture.id });
    this.#explaining = false;
    this.#show({ ...shown, picture, hit: null });
  }

  /** @param {Shown} shown */
  async #show(shown) {
    const { picture, hit, listing } = shown;
    this.#shown = shown;
    this.#leads = [];
    this.#stage.show(picture, this.#explaining);
    this.#part.show(picture, hit?.box ?? null);
    this.#neighbours.show(picture);
    this.#describe(shown);
    if (this.#explaining && hit && listing) showExplanation(hit, listing.query);
    else hideExplanation();
    const leads = await call("GET /api/pictures/{id}/leads", { parameters: { id: picture.id } }).catch(
      () => [],
    );
    if (shown !== this.#shown) return;
    this.#leads = leads;
    this.#describe(shown);
  }

  /** @param {Shown} shown */
  #describe(shown) {
    byId("why").ariaPressed = String(this.#explaining);
    byId("keep").ariaPressed = String(this.shortlist.holds([shown.picture]));
    showPanel(shown, this.#leads, (lead) => this.#follow(lead));
  }

  /** @param {Shown} shown */
  #toggleExplanation(shown) {
    this.#explaining = !this.#explaining;
    this.#show({ ...shown });
  }

  /** It takes the place of every other filter. @param {Lead} lead */
  #follow(lead) {
    const terms = [{ label: lead.label, filter: lead.filter }];
    this.#leave(() => this.store.search({ filter: "", range: null, terms }));
  }

  /** @param {() => void} search */
  #leave(search) {
    this.close();
    search();
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    const { key, target } = event;
    if (!this.isOpen || target === byId("clip") || event.ctrlKey || event.metaKey || event.altKey) return;
    const id = KEYS[key.toLowerCase()];
    const inStrip = target instanceof Node && byId("neighbours").contains(target);
    if (key in ARROWS && inStrip) this.#turnAside(this.#neighbours.beside(ARROWS[key]));
    else if (key in ARROWS) this.#step(ARROWS[key]);
    else if (id && !byId(id).hidden) byId(id).click();
    else return;
    event.preventDefault();
  }
}
