// Sends searches without delay, and never lets an older answer replace a newer one.

/** @import { Query } from "../types.js" */
import * as api from "../api.js";
import { byId } from "../dom.js";
import { Listing } from "./listing.js";

// One that runs and one that waits at the server, where it can be superseded. More would only use up the
// connections that thumbnails need.
const MOST_AT_ONCE = 2;

export class Searcher {
  #sent = 0;
  #shown = 0;
  #open = 0;
  #wanted = false;

  /**
   * @param {() => {query: Query, remark: string, limit: number}} ask Called at the moment of sending.
   * @param {(outcome: Listing | api.Problem, query: Query, remark: string) => void} show
   */
  constructor(ask, show) {
    this.ask = ask;
    this.show = show;
  }

  get busy() {
    return this.#open > 0 || this.#wanted;
  }

  /** Changes that are made together lead to one search. */
  search() {
    this.#wanted = true;
    byId("results").ariaBusy = "true";
    queueMicrotask(() => this.#sendIfWanted());
  }

  async #sendIfWanted() {
    if (!this.#wanted || this.#open >= MOST_AT_ONCE) return;
    this.#wanted = false;
    const turn = ++this.#sent;
    const { query, remark, limit } = this.ask();
    this.#open++;
    const answer = await api.search(query, 0, limit).catch(api.asProblem);
    this.#open--;
    const isNewest = turn === this.#sent && !this.#wanted;
    if (!(answer instanceof api.Problem)) {
      if (turn > this.#shown) this.show(new Listing(query, answer, limit), query, remark);
      this.#shown = Math.max(turn, this.#shown);
    } else if (isNewest && answer.status === api.SUPERSEDED) {
      this.#wanted = true; // an older request overtook it on the way
    } else if (isNewest) {
      this.#shown = turn;
      this.show(answer, query, remark);
    }
    byId("results").ariaBusy = String(this.busy);
    this.#sendIfWanted();
  }
}
