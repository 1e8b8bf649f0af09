// One place in the grid. It keeps its picture until the next one has loaded, so new results do not flicker.

/** @import { Hit } from "../schema.js" */
/** @import { Listing } from "./listing.js" */
import { pictureUrl } from "../api.js";
import { icon, make } from "../dom.js";
import { clockTime, counted, nameOf, number } from "../wording.js";

/** @typedef {"open" | "select" | "like" | "unlike" | "stack" | "keep"} Action */

export class Tile {
  /** @type {Hit | null | undefined} */
  hit;
  picture = make("img", { alt: "", draggable: false, fetchPriority: "low" });
  opener = button("open", "Loading", this.picture);
  #badge = make("span", { className: "badge", hidden: true });
  #select = button("select", "Select (Space)", icon("check"));
  #stackSize = make("span");
  #stack = button("stack", "", icon("stack"), this.#stackSize);
  #buttons = [
    this.#select,
    button("unlike", "Not this (X)", icon("unlike")),
    button("like", "More like this (L)", icon("like")),
    this.#stack,
  ];
  #kept = make("span", { className: "kept", title: "In the shortlist", hidden: true }, icon("keep"));
  element = make("li", { className: "tile" }, this.opener, this.#badge, this.#kept, ...this.#buttons);

  constructor() {
    this.opener.className = "opener";
    this.#stack.hidden = true;
    this.picture.onload = () => {
      // Cropping a picture that stands the other way would hide too much of it.
      this.picture.className = this.picture.naturalHeight > 1.1 * this.picture.naturalWidth ? "tall" : "wide";
    };
    this.picture.onerror = () => this.picture.removeAttribute("class");
  }

  /** @param {ReturnType<Listing["cellAt"]>} cell */
  show({ hit, isOpen }) {
    this.element.classList.toggle("in-stack", isOpen);
    this.#stack.ariaExpanded = String(isOpen);
    if (hit === this.hit) return;
    if (!hit) this.forget();
    else this.#load(pictureUrl(hit, "thumbnail"));
    this.hit = hit;
    this.element.classList.toggle("vacant", !hit);
    this.#badge.textContent = hit ? remarksOn(hit).join(" · ") : hit === null ? "no longer here" : "";
    this.#badge.hidden = !this.#badge.textContent;
    this.opener.ariaLabel = this.opener.title = hit
      ? nameOf(hit)
      : hit === null
        ? "No longer here"
        : "Loading";
    this.#stack.hidden = !hit || hit.stack_size < 2;
    if (!hit || hit.stack_size < 2) return;
    this.#stackSize.textContent = number(hit.stack_size);
    this.#stack.ariaLabel = stackInWords(hit);
    this.#stack.title = `${stackInWords(hit)} (S)`;
  }

  /** One that failed is tried again. @param {string} url */
  #load(url) {
    if (url !== this.picture.getAttribute("src") || !this.picture.className) this.picture.src = url;
  }

  /** @param {boolean} isSelected @param {boolean} isKept */
  mark(isSelected, isKept) {
    this.element.classList.toggle("selected", isSelected);
    this.#select.ariaPressed = String(isSelected);
    this.#kept.hidden = !isKept;
  }

  /** Also stops a download that is under way. */
  forget() {
    this.picture.removeAttribute("src");
    this.picture.removeAttribute("class");
  }

  /** The grid is one stop for the Tab key. @param {boolean} isCurrent */
  setCurrent(isCurrent) {
    const order = isCurrent ? 0 : -1;
    if (this.opener.tabIndex === order) return;
    for (const each of [this.opener, ...this.#buttons]) each.tabIndex = order;
  }
}

/** @param {Hit} hit */
export const stackInWords = ({ stack_size, time, page }) =>
  counted(stack_size, time !== null ? "moment" : page !== null ? "page" : "similar shot");

/** @param {Action} action @param {string} title With its key in brackets. @param {...Node} content */
function button(action, title, ...content) {
  return make(
    "button",
    { className: action, value: action, title, ariaLabel: title.split(" (")[0] },
    ...content,
  );
}

/** @param {Hit} hit */
function remarksOn({ time, page, box, copies, offline }) {
  return [
    time !== null && `▶ ${clockTime(time)}`,
    page !== null && `page ${page}`,
    box && "part",
    copies.length > 0 && counted(copies.length + 1, "file"),
    offline && "offline",
  ].filter(Boolean);
}
