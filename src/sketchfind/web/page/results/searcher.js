// Sends searches without delay, and never lets an older answer replace a newer one.

/** @import { Query } from "../types.js" */
import * as api from "../api.js";
import { byId } from "../dom.js";
import { Listing } from "./listing.js";

// One that runs and one that waits at the server, where it can be superseded. More would only use up the
// connections that thumbnails need.
const MOST_AT_ONCE = 2;

/** Fires "idle" when every search has been answered. */
export class Searcher extends EventTarget {
  #sent = 0;
  #shown = 0;
  #open = 0;
  #wanted = true;
  #started = false;
  /** The last query sent, as JSON. */
  #last = "";

  /**
   * @param {() => {query: Query, limit: number}} ask Called at the moment of sending.
   * @param {(outcome: Listing | api.Problem) => void} show
   */
  constructor(ask, show) {
    super();
    this.ask = ask;
    this.show = show;
  }

  get busy() {
    return this.#open > 0 || this.#wanted;
  }

  /** Searches wait for this, since the page must first know the server's methods and what it may do. */
  start() {
    this.#started = true;
    this.search();
  }

  /** Changes that are made together lead to one search, and a query that was just sent leads to none. */
  search() {
    this.#wanted = true;
    byId("results").ariaBusy = "true";
    queueMicrotask(() => this.#sendIfWanted());
  }

  /** The same query again, since the library has changed. */
  refresh() {
    this.#last = "";
    this.search();
  }

  async idle() {
    if (this.busy) await new Promise((resolve) => this.addEventListener("idle", resolve, { once: true }));
  }

  async #sendIfWanted() {
    if (!this.#started || !this.#wanted || this.#open >= MOST_AT_ONCE) return;
    this.#wanted = false;
    const { query, limit } = this.ask();
    const [last, asked] = [this.#last, JSON.stringify(query)];
    this.#last = asked;
    if (asked !== last) await this.#send(query, limit);
    byId("results").ariaBusy = String(this.busy);
    if (this.busy) this.#sendIfWanted();
    else this.dispatchEvent(new Event("idle"));
  }

  /** @param {Query} query @param {number} limit */
  async #send(query, limit) {
    const turn = ++this.#sent;
    this.#open++;
    const answer = await api.search(query, 0, limit).catch(api.asProblem);
    this.#open--;
    if (!(answer instanceof api.Problem)) {
      if (turn > this.#shown) this.show(new Listing(query, answer, limit));
      this.#shown = Math.max(turn, this.#shown);
    } else if (turn === this.#sent) {
      this.#last = "";
      // Superseded although it is the newest: an older request overtook it on the way.
      if (answer.status === api.SUPERSEDED) this.#wanted = true;
      if (this.#wanted) return;
      this.#shown = turn;
      this.show(answer);
    }
  }
}
