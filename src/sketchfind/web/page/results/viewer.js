// One hit, large, with its facts and the ways that lead on from it.

/** @import { Hit } from "../types.js" */
/** @import { Listing } from "./listing.js" */
import { pictureUrl } from "../api.js";
import { byId, onClick, say, setText } from "../dom.js";
import { inSameFolder, takenAround, withTag } from "../query/filters.js";
import { clockTime, nameOf } from "../wording.js";
import { factsOf } from "./facts.js";
import { hideExplanation, showExplanation } from "./why.js";

const SWIPE_PIXELS = 50;

export class Viewer {
  #dialog = byId("viewer", HTMLDialogElement);
  #picture = byId("large", HTMLImageElement);
  #clip = byId("clip", HTMLVideoElement);
  #large = new Image();
  /** @type {{listing: Listing, hit: Hit} | null} */
  #shown = null;
  #index = 0;
  #explaining = false;

  /** @param {{like: (hit: Hit) => void, filter: (filter: string) => void, closed: (index: number) => void}} exits */
  constructor(exits) {
    this.exits = exits;
    onClick("close-viewer", () => this.#dialog.close());
    onClick("previous", () => this.#step(-1));
    onClick("next", () => this.#step(1));
    onClick("why", () => this.#toggleExplanation());
    onClick("more-like", () => this.#leave(exits.like));
    onClick("same-folder", () => this.#leave(({ path }) => exits.filter(inSameFolder(path ?? ""))));
    onClick("around-then", () => this.#leave(({ date }) => exits.filter(takenAround(date ?? ""))));
    // On the document, because a button that gets hidden drops the focus out of the dialog.
    document.addEventListener("keydown", (event) => this.#pressKey(event));
    this.#dialog.addEventListener("close", () => {
      if (this.isOpen) return; // opened again before the event came
      this.#stopClip();
      if (this.#shown) exits.closed(this.#index);
      this.#shown = null;
    });
    this.#large.addEventListener("load", () => {
      this.#picture.src = this.#large.src;
    });
    this.#clip.addEventListener("error", () => this.#giveUpClip());
    this.#clip.addEventListener("loadeddata", () => {
      // With only its sound understood, a clip loads without an error.
      if (this.#clip.videoWidth) this.#clip.hidden = false;
      else this.#giveUpClip();
    });
    this.#followSwipes();
  }

  get isOpen() {
    return this.#dialog.open;
  }

  /** @param {Listing} listing @param {number} index */
  open(listing, index) {
    const hit = listing.hits[index];
    if (!hit) return;
    this.#index = index;
    this.#explaining = false;
    this.#show(listing, hit);
    this.#dialog.showModal();
  }

  /** @param {number} step */
  async #step(step) {
    const listing = this.#shown?.listing;
    const index = this.#index + step;
    const hit = listing?.hits[index] ?? (await listing?.at(index));
    if (!hit || !listing || listing !== this.#shown?.listing || index !== this.#index + step) return;
    this.#index = index;
    this.#show(listing, hit);
  }

  /** @param {Listing} listing @param {Hit} hit */
  #show(listing, hit) {
    this.#shown = { listing, hit };
    const hasOriginal = hit.path !== null && !hit.offline;
    byId("frame").style.setProperty("--aspect", String(hit.width / hit.height));
    this.#picture.src = pictureUrl(hit, "thumbnail"); // in the cache, so it shows at once
    this.#picture.alt = nameOf(hit);
    this.#large.src = pictureUrl(hit, "large");
    setText("viewer-title", nameOf(hit));
    say("viewer-note", hit.offline ? "The original is offline, so this is its stored preview." : "");
    const chooseTag = (/** @type {string} */ tag) => this.#leave(() => this.exits.filter(withTag(tag)));
    byId("facts").replaceChildren(...factsOf(hit, listing, chooseTag));
    byId("download", HTMLAnchorElement).href = pictureUrl(hit, "original");
    const offered = {
      download: hasOriginal,
      "same-folder": hit.path,
      "around-then": hit.date,
      why: listing.query.sketch,
      previous: this.#index > 0,
      next: this.#index + 1 < listing.length,
    };
    for (const [id, isOffered] of Object.entries(offered)) byId(id).hidden = !isOffered;
    byId("why").ariaPressed = String(this.#explaining);
    this.#stopClip();
    if (this.#explaining) return showExplanation(hit, listing.query);
    hideExplanation();
    if (hit.time !== null && hasOriginal) {
      this.#clip.src = `${pictureUrl(hit, "original")}#t=${hit.time}`;
      this.#clip.play().catch(() => {}); // refused or interrupted, and the controls remain
    }
  }

  #toggleExplanation() {
    if (!this.#shown?.listing.query.sketch) return;
    this.#explaining = !this.#explaining;
    this.#show(this.#shown.listing, this.#shown.hit);
  }

  #stopClip() {
    this.#clip.hidden = true;
    this.#clip.removeAttribute("src");
    this.#clip.load();
  }

  #giveUpClip() {
    this.#stopClip();
    const time = clockTime(this.#shown?.hit.time ?? 0);
    say("viewer-note", `This browser cannot play the clip. This is its frame at ${time}.`);
  }

  /** Closes the viewer for a new search. @param {(hit: Hit) => void} search */
  #leave(search) {
    const hit = this.#shown?.hit;
    this.#shown = null;
    this.#dialog.close();
    if (hit) search(hit);
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    if (!this.isOpen || event.target === this.#clip || event.ctrlKey || event.metaKey || event.altKey) return;
    const id = { arrowleft: "previous", arrowright: "next", w: "why", l: "more-like" }[
      event.key.toLowerCase()
    ];
    if (!id) return;
    event.preventDefault();
    byId(id).click();
  }

  #followSwipes() {
    let startX = 0;
    const stage = byId("stage");
    stage.addEventListener("pointerdown", ({ clientX }) => {
      startX = clientX;
    });
    stage.addEventListener("pointerup", ({ clientX, pointerType, target }) => {
      const swiped =
        pointerType !== "mouse" && target !== this.#clip && Math.abs(clientX - startX) > SWIPE_PIXELS;
      if (swiped) this.#step(Math.sign(startX - clientX));
    });
  }
}
