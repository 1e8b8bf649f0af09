// The pictures that the user keeps at hand. The server stores them, and lists them like any filter.

/** @import { Picture } from "../schema.js" */
/** @import { Store } from "../state/store.js" */
import { call } from "../api.js";
import { byId, onClick, setText } from "../dom.js";
import { SHORTLIST } from "../query/compose.js";
import { NO_SEARCH } from "../state/state.js";
import { may } from "../status.js";
import { number } from "../wording.js";
import { report } from "./actions.js";

/** Fires "change" when pictures come or go. */
export class Shortlist extends EventTarget {
  /** @type {Set<string>} */
  #ids = new Set();

  /** @param {Store} store */
  constructor(store) {
    super();
    onClick("show-shortlist", () => store.search({ ...NO_SEARCH, terms: [SHORTLIST] }));
    addEventListener("focus", () => this.load()); // another tab may have changed it
  }

  async load() {
    const kept = may("shortlist") && (await call("GET /api/shortlist").catch(() => null));
    if (kept) this.#become(kept.pictures);
  }

  /** @param {Picture[]} pictures */
  holds(pictures) {
    return pictures.length > 0 && pictures.every(({ id }) => this.#ids.has(id));
  }

  /** Keeps them, or lets them go if all are kept already. @param {Picture[]} pictures */
  async toggle(pictures) {
    if (!may("shortlist")) return;
    const body = { [this.holds(pictures) ? "remove" : "add"]: pictures.map(({ id }) => id) };
    await call("POST /api/shortlist", { body }).then(
      (kept) => this.#become(kept.pictures),
      (error) => report("The shortlist was not changed", error),
    );
  }

  /** @param {Picture[]} pictures */
  #become(pictures) {
    if (pictures.length === this.#ids.size && pictures.every(({ id }) => this.#ids.has(id))) return;
    this.#ids = new Set(pictures.map(({ id }) => id));
    byId("show-shortlist").hidden = !pictures.length;
    setText("shortlist-size", number(pictures.length));
    this.dispatchEvent(new Event("change"));
  }
}
