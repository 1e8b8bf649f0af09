// The hits of one query. The first few come with the search, and the rest as they are needed.
// The server holds the list still, so pictures that come or go meanwhile shift nothing.

/** @import { Hit, SearchResponse } from "../schema.js" */
/** @import { Query } from "../types.js" */
import * as api from "../api.js";

const PAGE = 300;
const LARGEST_STACK = 10_000; // as many hits as the server gives at once

export class Listing {
  /** Undefined where nothing was fetched yet, and null for a picture that has gone. @type {(Hit | null | undefined)[]} */
  hits = [];
  /** The indexes of the hits whose stacks are open, in order. @type {number[]} */
  #opened = [];
  /** @type {Promise<boolean> | null} */
  #fetching = null;

  /** @param {Query} query @param {SearchResponse} first @param {number} limit What was asked for. */
  constructor(query, first, limit) {
    this.query = query;
    this.answer = first;
    this.#store(first, 0, limit);
  }

  get length() {
    return this.answer.length;
  }

  get opened() {
    return this.#opened;
  }

  /** How many tiles it has: one for each hit, and one for each other member of an open stack. */
  get size() {
    return this.positionOf(this.length);
  }

  /** Of a hit's tile. @param {number} index */
  positionOf(index) {
    return this.#opened.reduce((sum, each) => sum + (each < index ? this.#othersAt(each).length : 0), index);
  }

  /** What the tile at a position shows. `member` is 0 for the hit itself. @param {number} position */
  cellAt(position) {
    let index = position;
    for (const opened of this.#opened) {
      if (index < opened) break;
      const others = this.#othersAt(opened);
      const member = index - opened;
      if (member <= others.length) {
        return { index: opened, member, isOpen: true, hit: member ? others[member - 1] : this.hits[opened] };
      }
      index -= others.length;
    }
    return { index, member: 0, isOpen: false, hit: this.hits[index] };
  }

  /** Throws a `Problem` if its members cannot be fetched. @param {number} index */
  async openStack(index) {
    const hit = await this.hitAt(index);
    if (!hit || hit.stack_size < 2) return;
    if (!hit.stack.length) {
      const whole = { listing: this.answer.listing, offset: index, limit: 1, stack_limit: LARGEST_STACK };
      const { results } = await api.call("POST /api/search", { body: { ...this.query, ...whole } });
      // Its first member may have been deleted since.
      const members = results.flatMap((first) => [first, ...first.stack]).filter(({ id }) => id !== hit.id);
      hit.stack = members.map((member) => ({ ...member, stack: [], stack_size: 1 }));
    }
    this.#opened = [...new Set([...this.#opened, index])].sort((one, other) => one - other);
  }

  /** @param {number} index */
  closeStack(index) {
    this.#opened = this.#opened.filter((each) => each !== index);
  }

  /** The position of a picture's tile, among those fetched so far; or -1. @param {string} id */
  find(id) {
    for (const index of this.#opened) {
      const member = this.#othersAt(index).findIndex((other) => other.id === id);
      if (member >= 0) return this.positionOf(index) + member + 1;
    }
    const index = this.hits.findIndex((hit) => hit?.id === id);
    return index < 0 ? -1 : this.positionOf(index);
  }

  /** @param {number} index */
  async hitAt(index) {
    const isMissing = () => index >= 0 && index < this.length && this.hits[index] === undefined;
    while (isMissing() && (await this.fetchAround(index)));
    return this.hits[index];
  }

  /**
   * Fetches the page with this hit, unless another is on its way: the caller asks again for what it still
   * needs by then, so a fast scroll skips the pages that it flew past.
   * @param {number} index @returns {Promise<boolean>} False if the server refused or is gone.
   */
  fetchAround(index) {
    const offset = index - (index % PAGE);
    this.#fetching ??= api
      .search({ ...this.query, listing: this.answer.listing }, offset, PAGE)
      .then((answer) => this.#store(answer, offset, PAGE))
      .then(
        () => true,
        () => false,
      )
      .finally(() => {
        this.#fetching = null;
      });
    return this.#fetching;
  }

  /** @param {number} index */
  #othersAt(index) {
    return this.hits[index]?.stack ?? [];
  }

  /** @param {SearchResponse} answer @param {number} offset @param {number} limit */
  #store(answer, offset, limit) {
    if (answer.listing !== this.answer.listing) {
      // The server has restarted, or let the list go. Pages of two lists must not mix.
      if (answer.revision !== this.answer.revision) [this.hits, this.#opened] = [[], []];
      this.answer = answer;
    }
    for (const hit of answer.results) this.hits[hit.rank - 1] ??= hit;
    for (let index = offset; index < Math.min(offset + limit, this.length); index++)
      this.hits[index] ??= null;
  }
}
