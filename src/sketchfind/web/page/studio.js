// Folds the canvas away while nobody is drawing, so that the results get the whole width.

/** @import { DrawingHistory } from "./canvas/history.js" */
/** @import { Grid } from "./results/grid.js" */
/** @import { Store } from "./state/store.js" */
import { byId, onClick } from "./dom.js";
import { isDrawnOn } from "./state/state.js";

export class Studio {
  #element = byId("studio");
  /** After "Draw", it stays open although the canvas is blank. */
  #askedFor = false;

  /** @param {Store} store @param {DrawingHistory} history @param {EventTarget} toolbar @param {Grid} grid */
  constructor(store, history, toolbar, grid) {
    this.history = history;
    this.grid = grid;
    onClick("draw", () => {
      this.#unfold();
      this.#element.scrollIntoView({ block: "nearest" });
      byId("pad").focus({ preventScroll: true });
    });
    onClick("fold", () => {
      this.#setFolded(true);
      byId("draw").focus();
    });
    onClick("show-settings", () => {
      byId("show-settings").ariaExpanded = String(this.#element.classList.toggle("with-settings"));
    });
    toolbar.addEventListener("change", () => this.#unfold()); // a tool's key
    history.addEventListener("change", () => {
      document.body.classList.toggle("drawn", this.#isDrawn);
      this.#askedFor = false;
      if (this.#isDrawn) this.#setFolded(false);
    });
    store.watch(["words", "filter", "terms", "range", "examples"], () =>
      queueMicrotask(() => this.#foldIfIdle()),
    );
    store.addEventListener("restore", () => {
      const { words, filter, terms, range, examples, top } = store.state;
      const isBrowsing = Boolean(words || filter || terms.length || range || examples.length || top);
      if (!this.#askedFor) this.#setFolded(isBrowsing && !this.#isDrawn);
    });
    addEventListener("scroll", () => grid.isScrolled && this.#isBeside && this.#foldIfIdle(), {
      passive: true,
    });
    new IntersectionObserver(([{ isIntersecting }]) => {
      byId("draw").hidden = isIntersecting;
      byId("fold").hidden = !isIntersecting;
    }).observe(this.#element);
  }

  get #isDrawn() {
    return isDrawnOn(this.history.current);
  }

  /** Above the results, it scrolls out of the way by itself. */
  get #isBeside() {
    return getComputedStyle(this.#element).position === "sticky";
  }

  #unfold() {
    this.#askedFor = true;
    this.#setFolded(false);
  }

  #foldIfIdle() {
    const isInUse = this.#isDrawn || this.#askedFor || byId("advanced", HTMLDetailsElement).open;
    if (!isInUse && !this.#element.matches(":active")) this.#setFolded(true);
  }

  /** @param {boolean} folded */
  #setFolded(folded) {
    if (folded === this.#element.hidden) return;
    this.grid.rearrange(() => {
      this.#element.hidden = folded;
    });
  }
}
