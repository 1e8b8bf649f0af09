// Several pictures chosen at once, and the bar that acts on them. They stay chosen from one search to the next.

/** @import { Examples } from "../query/examples.js" */
/** @import { Listing } from "../results/listing.js" */
/** @import { Picture } from "../schema.js" */
/** @import { Shortlist } from "./shortlist.js" */
import { byId, isTyping, onClick, setText } from "../dom.js";
import { may } from "../status.js";
import { number } from "../wording.js";
import { copyPaths, download, hasClipboard } from "./actions.js";

const MOST_AT_ONCE = 3000; // ten pages of hits, which come within a second or so

/** Fires "change". */
export class Selection extends EventTarget {
  /** While it is on, a click on a tile selects it. */
  isOn = false;
  /** @type {Map<string, Picture>} */
  #pictures = new Map();
  /** Where a range with Shift begins. @type {{listing: Listing, position: number} | null} */
  #anchor = null;

  /** @param {Shortlist} shortlist @param {Examples} examples @param {() => Listing | null} listing The one on show. */
  constructor(shortlist, examples, listing) {
    super();
    this.shortlist = shortlist;
    this.listing = listing;
    /** @type {Record<string, (pictures: Picture[]) => unknown>} */
    const actions = {
      "download-selected": download,
      "keep-selected": (pictures) => shortlist.toggle(pictures),
      "copy-selected": copyPaths,
      "like-selected": (pictures) => examples.usePictures(pictures, "like"),
      "end-selection": () => {},
    };
    for (const [id, act] of Object.entries(actions)) {
      onClick(id, () => {
        act([...this.#pictures.values()]);
        this.#end();
      });
    }
    onClick("start-selection", () => this.#changed(true));
    onClick("select-all", () => this.#addRange(0, (listing()?.size ?? 0) - 1));
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !isTyping(event) && !document.querySelector("dialog[open]")) this.#end();
    });
  }

  /** @param {Picture} picture */
  has({ id }) {
    return this.#pictures.has(id);
  }

  /** @param {Picture} picture @param {number} position @param {boolean} asRange From the last one chosen. */
  toggle(picture, position, asRange) {
    const listing = this.listing();
    if (asRange && this.#anchor?.listing === listing) return this.#addRange(this.#anchor.position, position);
    this.#anchor = listing && { listing, position };
    if (!this.#pictures.delete(picture.id)) this.#pictures.set(picture.id, picture);
    this.#changed(this.#pictures.size > 0);
  }

  /** @param {number} from @param {number} to */
  async #addRange(from, to) {
    const listing = this.listing();
    const count = Math.min(Math.abs(to - from) + 1, MOST_AT_ONCE);
    for (let step = 0; listing && step < count; step++) {
      const position = from + step * Math.sign(to - from);
      if ((await listing.hitAt(listing.cellAt(position).index)) === undefined || !this.isOn) break;
      const { hit } = listing.cellAt(position);
      if (hit) this.#pictures.set(hit.id, hit);
    }
    this.#changed(this.isOn);
  }

  #end() {
    if (byId("selection-bar").contains(document.activeElement))
      byId("heading").focus({ preventScroll: true });
    this.#pictures.clear();
    this.#anchor = null;
    this.#changed(false);
  }

  /** @param {boolean} isOn */
  #changed(isOn) {
    this.isOn = isOn;
    const pictures = [...this.#pictures.values()];
    const some = pictures.length > 0;
    byId("grid").classList.toggle("selecting", isOn);
    setText("selection-size", some ? `${number(pictures.length)} selected` : "Tap pictures to select them");
    setText("keep-selected-label", this.shortlist.holds(pictures) ? "Remove from shortlist" : "Keep");
    const offered = {
      "selection-bar": isOn,
      "select-all": (this.listing()?.size ?? 0) <= MOST_AT_ONCE,
      "download-selected": some && may("originals"),
      "keep-selected": some && may("shortlist"),
      "copy-selected": some && may("paths") && hasClipboard,
      "like-selected": some,
    };
    for (const [id, isOffered] of Object.entries(offered)) byId(id).hidden = !isOffered;
    this.dispatchEvent(new Event("change"));
  }
}
