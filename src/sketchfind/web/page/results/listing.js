// The hits of one query. The first few come with the search, and the rest as they are needed.

/** @import { Hit, SearchResponse } from "../schema.js" */
/** @import { Query } from "../types.js" */
import * as api from "../api.js";

const PAGE = 300;

export class Listing {
  /** Has gaps where nothing was fetched yet. @type {(Hit | undefined)[]} */
  hits = [];
  /** @type {Promise<boolean> | null} */
  #fetching = null;

  /** @param {Query} query @param {SearchResponse} first @param {number} limit What was asked for. */
  constructor(query, first, limit) {
    this.query = query;
    this.notes = first.notes;
    this.coverage = first.coverage;
    this.length = first.total;
    this.#store(first.results, 0, limit);
  }

  /**
   * Fetches the page with this place, unless another is on its way: the caller asks again for what it still
   * needs by then, so a fast scroll skips the pages that it flew past.
   * @param {number} index @returns {Promise<boolean>} False if the server refused or is gone.
   */
  fetchAround(index) {
    const offset = index - (index % PAGE);
    this.#fetching ??= api
      .search(this.query, offset, PAGE)
      .then(({ results }) => this.#store(results, offset, PAGE))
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
  async at(index) {
    while (index >= 0 && index < this.length && !this.hits[index] && (await this.fetchAround(index)));
    return this.hits[index];
  }

  /** @param {Hit[]} results @param {number} offset @param {number} limit */
  #store(results, offset, limit) {
    results.forEach((hit, index) => {
      this.hits[offset + index] = hit;
    });
    // The server's total counts a RAW+JPEG pair twice, so only a short page tells where the end is.
    if (results.length < limit) this.length = offset + results.length;
  }
}
