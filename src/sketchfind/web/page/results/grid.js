// The endless grid. It is as tall as all its hits, but only the tiles and headings near the window exist.

/** @import { Listing } from "./listing.js" */
import { byId, clamp, make, setText } from "../dom.js";
import { recall, remember } from "../shared/storage.js";
import { GAP, Layout, titleOf } from "./layout.js";
import { Tile } from "./tile.js";

const SPARE_ROWS = 1;
const TALLEST = 15e6; // browsers cut off a taller element

export class Grid {
  /** @type {Listing | null} */
  listing = null;
  element = byId("grid");
  layout = new Layout(null, 1, 1, 1);
  /** By position. @type {Map<number, Tile>} */
  tiles = new Map();
  #zoom = byId("zoom", HTMLInputElement);
  #aspect = 4 / 3;
  #current = 0;
  #fetching = false;
  #headings = "";

  /** @param {(tile: Tile) => void} mark Shows what is selected and kept. @param {() => boolean} mayFetch */
  constructor(mark, mayFetch) {
    this.mark = mark;
    this.mayFetch = mayFetch;
    this.#zoom.value = recall("zoom") ?? (innerWidth < 600 || innerHeight < 500 ? 110 : 190);
    this.#zoom.addEventListener("input", () => this.zoomBy(0));
    addEventListener("scroll", () => this.render(), { passive: true });
    addEventListener("resize", () => this.rearrange());
    this.layOut();
  }

  /** How many hits fill the window. A search asks for no more, since each one delays the first. */
  get screenful() {
    return this.layout.columns * (Math.ceil(innerHeight / this.layout.rowHeight) + SPARE_ROWS);
  }

  get isScrolled() {
    return this.#hiddenHeight() > this.layout.rowHeight / 2;
  }

  /** The position of the first tile that is mostly in sight. */
  get top() {
    return this.isScrolled ? this.layout.positionAt(this.#hiddenHeight() + this.layout.rowHeight / 2) : 0;
  }

  /** @param {Listing | null} listing @param {number} aspect Of the tiles. */
  show(listing, aspect) {
    this.listing = listing;
    this.#aspect = clamp(aspect, 3 / 4, 4 / 3);
    if (this.#hiddenHeight() > 0) byId("results").scrollIntoView();
    if (this.isScrolled || !this.element.contains(document.activeElement)) this.#current = 0;
    this.layOut();
  }

  /** @param {number} position */
  scrollTo(position) {
    scrollBy(0, this.layout.placeOf(position).top - this.#hiddenHeight());
    this.render();
  }

  /** @param {number} position */
  focus(position = this.#current) {
    this.#current = clamp(position, 0, this.layout.size - 1);
    this.render();
    const tile = this.tiles.get(this.#current);
    tile?.opener.focus({ preventScroll: true });
    tile?.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} change */
  zoomBy(change) {
    this.#zoom.valueAsNumber += change;
    remember("zoom", this.#zoom.value);
    this.rearrange();
  }

  /** Makes a change of the grid's room, and keeps the first visible picture in its place. @param {() => void} [change] */
  rearrange(change) {
    const { top } = this;
    const offset = () => this.layout.placeOf(top).top - this.#hiddenHeight();
    const before = offset();
    change?.();
    this.layOut();
    if (top) scrollBy(0, offset() - before);
  }

  layOut() {
    const { style, clientWidth, dataset } = this.element;
    this.layout = new Layout(this.listing, clientWidth, this.#zoom.valueAsNumber, this.#aspect);
    dataset.tiles = this.#aspect > 1.1 ? "wide" : this.#aspect < 0.9 ? "tall" : "square";
    style.setProperty("--tile-width", `${this.layout.columnWidth - GAP}px`);
    style.setProperty("--tile-height", `${this.layout.rowHeight - GAP}px`);
    style.height = `${Math.min(this.layout.height, TALLEST)}px`;
    for (const [position, tile] of this.tiles) this.#place(tile, position);
    this.render();
  }

  render() {
    const { layout, listing } = this;
    const hadFocus = this.element.contains(document.activeElement);
    const [y, spare] = [-this.element.getBoundingClientRect().top, SPARE_ROWS * layout.rowHeight];
    const first = layout.positionAt(y - spare);
    const last = layout.size ? layout.positionAt(y + innerHeight + spare, layout.columns - 1) : -1;
    const near = Array.from({ length: last + 1 - first }, (_, step) => first + step);
    this.#renderHeadings(first, last);
    this.#current = clamp(this.#current, 0, layout.size - 1);
    // The current tile stays wherever it is, or scrolling would take the keyboard's focus away.
    this.#renderTiles(new Set(layout.size ? [...near, this.#current] : []));
    if (hadFocus && !this.element.contains(document.activeElement)) {
      this.tiles.get(this.#current)?.opener.focus({ preventScroll: true });
    }
    const missing = near.find((position) => this.tiles.get(position)?.hit === undefined);
    if (listing && missing !== undefined) this.#fetch(listing, listing.cellAt(missing).index);
  }

  /** @param {Set<number>} wanted */
  #renderTiles(wanted) {
    for (const [position, tile] of this.tiles) {
      if (wanted.has(position)) continue;
      tile.forget();
      tile.element.remove();
      this.tiles.delete(position);
    }
    /** @type {HTMLElement | null} */
    let following = null;
    const inOrder = [...wanted].sort((one, other) => one - other);
    for (const position of inOrder.toReversed()) {
      /** @type {Tile} */
      const tile = this.tiles.get(position) ?? this.#newTile(position, following);
      tile.setCurrent(position === this.#current);
      following = tile.element;
    }
    // Best first, since that is the order in which the pictures then load.
    for (const position of inOrder) {
      const tile = this.tiles.get(position);
      if (!tile || !this.listing) continue;
      tile.show(this.listing.cellAt(position));
      this.mark(tile);
    }
  }

  /** @param {number} first @param {number} last */
  #renderHeadings(first, last) {
    const { sections } = this.layout;
    setText("month", this.isScrolled ? titleOf(this.layout.sectionOf(this.top)) : "");
    const near = sections.filter(
      ({ month, start }) => month !== undefined && first <= start && start <= last,
    );
    if (this.#headings === JSON.stringify(near)) return;
    this.#headings = JSON.stringify(near);
    const headings = near.map((section) => {
      const heading = make("h3", {}, titleOf(section));
      heading.style.top = `${section.top}px`;
      return heading;
    });
    byId("months").replaceChildren(...headings);
  }

  /** @param {number} position @param {HTMLElement | null} following */
  #newTile(position, following) {
    const tile = new Tile();
    this.tiles.set(position, tile);
    this.#place(tile, position);
    this.element.insertBefore(tile.element, following);
    return tile;
  }

  /** @param {Tile} tile @param {number} position */
  #place({ element }, position) {
    const { left, top } = this.layout.placeOf(position);
    element.style.left = `${left}px`;
    element.style.top = `${top}px`;
  }

  /** @param {Listing} listing @param {number} index */
  async #fetch(listing, index) {
    if (this.#fetching || !this.mayFetch()) return;
    this.#fetching = true;
    const fetched = await listing.fetchAround(index);
    this.#fetching = false;
    if (fetched || listing !== this.listing) this.layOut();
  }

  /** How much of the grid has gone under the bar above it. */
  #hiddenHeight() {
    return byId("results-bar").getBoundingClientRect().bottom - this.element.getBoundingClientRect().top;
  }
}
