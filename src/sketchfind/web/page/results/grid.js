// The endless grid. It is as tall as all its hits, but only the tiles near the window exist.

/** @import { Hit } from "../types.js" */
/** @import { Listing } from "./listing.js" */
import { byId, clamp } from "../dom.js";
import { recall, remember } from "../shared/storage.js";
import { Tile } from "./tile.js";

const GAP = 6;
const SPARE_ROWS = 1;
const TALLEST = 15e6; // browsers cut off a taller element

export class Grid {
  /** @type {Listing | null} */
  listing = null;
  #element = byId("grid");
  #zoom = byId("zoom", HTMLInputElement);
  /** @type {Map<number, Tile>} */
  #tiles = new Map();
  #aspect = 4 / 3;
  #columns = 1;
  #rowHeight = 100;
  #current = 0;
  #fetching = false;

  /** @param {(index: number) => void} open @param {(hit: Hit) => void} like @param {() => boolean} mayFetch */
  constructor(open, like, mayFetch) {
    this.open = open;
    this.like = like;
    this.mayFetch = mayFetch;
    this.#zoom.value = recall("zoom") ?? (innerWidth < 600 ? 110 : 190);
    this.#zoom.addEventListener("input", () => this.#zoomBy(0));
    this.#element.addEventListener("keydown", (event) => this.#pressKey(event));
    this.#element.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    addEventListener("scroll", () => this.render(), { passive: true });
    addEventListener("resize", () => this.#layOut());
    this.#layOut();
  }

  /** How many hits fill the window. A search asks for no more, since each one delays the first. */
  get screenful() {
    return this.#columns * (Math.ceil(innerHeight / this.#rowHeight) + SPARE_ROWS);
  }

  get isScrolled() {
    return this.#hiddenHeight() > this.#rowHeight / 2;
  }

  /** @param {Listing | null} listing @param {number} aspect Of the tiles. */
  show(listing, aspect) {
    this.listing = listing;
    this.#aspect = clamp(aspect, 3 / 4, 4 / 3);
    if (this.#hiddenHeight() > 0) byId("results").scrollIntoView();
    if (this.isScrolled || !this.#element.contains(document.activeElement)) this.#current = 0;
    this.#layOut();
  }

  /** @param {number} index */
  focus(index = this.#current) {
    this.#current = clamp(index, 0, (this.listing?.length ?? 0) - 1);
    this.render();
    const tile = this.#tiles.get(this.#current);
    tile?.opener.focus({ preventScroll: true });
    tile?.element.scrollIntoView({ block: "nearest" });
  }

  render() {
    const length = this.listing?.length ?? 0;
    const hadFocus = this.#element.contains(document.activeElement);
    this.#current = clamp(this.#current, 0, length - 1); // the end may have turned out to be nearer
    byId("to-canvas").hidden = !this.isScrolled;
    const top = -this.#element.getBoundingClientRect().top / this.#rowHeight;
    const indexOfRow = (/** @type {number} */ row) => clamp(row * this.#columns, 0, length);
    const start = indexOfRow(Math.floor(top) - SPARE_ROWS);
    const end = indexOfRow(Math.ceil(top + innerHeight / this.#rowHeight) + SPARE_ROWS);
    const near = Array.from({ length: end - start }, (_, step) => start + step);
    // The current tile stays wherever it is, or scrolling would take the keyboard's focus away.
    const wanted = new Set(this.#current < length ? [...near, this.#current] : near);
    for (const [index, tile] of this.#tiles) {
      if (wanted.has(index)) continue;
      tile.forget();
      tile.element.remove();
      this.#tiles.delete(index);
    }
    /** @type {HTMLElement | null} */
    let following = null;
    const inOrder = [...wanted].sort((one, other) => one - other);
    for (const index of inOrder.toReversed()) {
      /** @type {Tile} */
      const tile = this.#tiles.get(index) ?? this.#newTile(index, following);
      tile.setCurrent(index === this.#current);
      following = tile.element;
    }
    // Best first, since that is the order in which the pictures then load.
    for (const index of inOrder) this.#tiles.get(index)?.show(this.listing?.hits[index]);
    if (hadFocus && !this.#element.contains(document.activeElement)) {
      this.#tiles.get(this.#current)?.opener.focus({ preventScroll: true });
    }
    this.#fetchMissing(near);
  }

  /** @param {number} index @param {HTMLElement | null} following */
  #newTile(index, following) {
    const tile = new Tile(() => this.open(index), this.like);
    this.#tiles.set(index, tile);
    this.#place(tile, index);
    this.#element.insertBefore(tile.element, following);
    return tile;
  }

  /** @param {Tile} tile @param {number} index */
  #place({ element }, index) {
    element.style.left = `calc(${index % this.#columns} * (var(--tile-width) + ${GAP}px))`;
    element.style.top = `${Math.floor(index / this.#columns) * this.#rowHeight}px`;
  }

  /** @param {number[]} near */
  async #fetchMissing(near) {
    const { listing } = this;
    const missing = near.find((index) => !listing?.hits[index]);
    if (!listing || missing === undefined || this.#fetching || !this.mayFetch()) return;
    this.#fetching = true;
    const fetched = await listing.fetchAround(missing);
    this.#fetching = false;
    if (fetched || listing !== this.listing) this.#layOut();
  }

  #layOut() {
    const { style, clientWidth, dataset } = this.#element;
    this.#columns = Math.max(1, Math.round(clientWidth / this.#zoom.valueAsNumber));
    const width = (clientWidth + GAP) / this.#columns - GAP;
    this.#rowHeight = Math.round(width / this.#aspect) + GAP;
    const rows = Math.ceil((this.listing?.length ?? 0) / this.#columns);
    dataset.tiles = this.#aspect > 1.1 ? "wide" : this.#aspect < 0.9 ? "tall" : "square";
    style.setProperty("--tile-width", `${width}px`);
    style.setProperty("--tile-height", `${this.#rowHeight - GAP}px`);
    style.height = `${Math.min(rows * this.#rowHeight, TALLEST)}px`;
    for (const [index, tile] of this.#tiles) this.#place(tile, index);
    this.render();
  }

  /** How much of the grid has gone under the bar above it. */
  #hiddenHeight() {
    return byId("results-bar").getBoundingClientRect().bottom - this.#element.getBoundingClientRect().top;
  }

  /** Keeps the first visible picture in its place. @param {number} change */
  #zoomBy(change) {
    const first = (Math.max(0, this.#hiddenHeight()) / this.#rowHeight) * this.#columns;
    this.#zoom.valueAsNumber += change;
    remember("zoom", this.#zoom.value);
    this.#layOut();
    if (first) scrollBy(0, (first / this.#columns) * this.#rowHeight - this.#hiddenHeight());
  }

  /** A pinch on a trackpad arrives as Ctrl and the wheel. @param {WheelEvent} event */
  #turnWheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    this.#zoomBy(-10 * Math.sign(event.deltaY));
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [index, tile] = [...this.#tiles].find(([, { element }]) => element.matches(":focus-within")) ?? [0];
    const page = this.#columns * Math.max(1, Math.floor(innerHeight / this.#rowHeight) - 1);
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -this.#columns,
      ArrowDown: this.#columns,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    }[event.key];
    const zoom = { "+": 40, "=": 40, "-": -40 }[event.key];
    if (step) this.focus(index + step);
    else if (zoom) this.#zoomBy(zoom);
    else if (event.key.toLowerCase() === "l" && tile?.hit) this.like(tile.hit);
    else return;
    event.preventDefault();
  }
}
