// One place in the grid. It keeps its picture until the next one has loaded, so new results do not flicker.

/** @import { Hit } from "../types.js" */
import { pictureUrl } from "../api.js";
import { icon, make } from "../dom.js";
import { clockTime, counted, nameOf } from "../wording.js";

export class Tile {
  /** @type {Hit | undefined} */
  hit;
  picture = make("img", { alt: "", draggable: false, fetchPriority: "low" });
  #badge = make("span", { className: "badge", hidden: true });
  opener = make("button", { className: "opener" }, this.picture);
  #like = make(
    "button",
    { className: "like", ariaLabel: "More like this", title: "More like this (L)" },
    icon("like"),
  );
  element = make("li", { className: "tile" }, this.opener, this.#badge, this.#like);

  /** @param {() => void} open @param {(hit: Hit) => void} like */
  constructor(open, like) {
    this.opener.onclick = () => this.hit && open();
    this.#like.onclick = () => this.hit && like(this.hit);
    this.picture.onload = () => {
      // Cropping a picture that stands the other way would hide too much of it.
      this.picture.className = this.picture.naturalHeight > 1.1 * this.picture.naturalWidth ? "tall" : "wide";
    };
    this.picture.onerror = () => this.picture.removeAttribute("class");
    this.opener.ariaLabel = "Loading";
  }

  /** @param {Hit | undefined} hit */
  show(hit) {
    if (hit === this.hit) return;
    if (!hit) this.forget();
    else if (hit.id !== this.hit?.id || !this.picture.className)
      this.picture.src = pictureUrl(hit, "thumbnail");
    this.hit = hit;
    this.#badge.textContent = hit ? remarksOn(hit).join(" · ") : "";
    this.#badge.hidden = !this.#badge.textContent;
    this.opener.ariaLabel = this.opener.title = hit ? nameOf(hit) : "Loading";
  }

  /** Also stops a download that is under way. */
  forget() {
    this.picture.removeAttribute("src");
    this.picture.removeAttribute("class");
  }

  /** The grid is one stop for the Tab key. @param {boolean} isCurrent */
  setCurrent(isCurrent) {
    const order = isCurrent ? 0 : -1;
    if (this.opener.tabIndex !== order) this.opener.tabIndex = this.#like.tabIndex = order;
  }
}

/** @param {Hit} hit */
function remarksOn({ time, page, copies, offline }) {
  return [
    time !== null && `▶ ${clockTime(time)}`,
    page !== null && `page ${page}`,
    copies.length > 0 && counted(copies.length + 1, "file"),
    offline && "offline",
  ].filter(Boolean);
}
