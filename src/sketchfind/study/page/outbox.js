/** Holds what the participant has done, also through a reload, until the server has confirmed it. */

import { notify } from "./notices.js";
import { askOnce, persist, Refusal, randomKey } from "./server.js";
import { recall, remember } from "./shared/storage.js";

/** @typedef {{code: string, path: string, body: unknown}} Letter */

export class Outbox {
  /** The codes of those whose work the server turned down. It stays stored, and is tried at the next visit. */
  refused = new Set();
  /** Whether all that is unsent would survive closing the page. */
  stored = true;
  /** @type {Map<string, Letter>} */
  #unsent = new Map();
  /** @type {Map<string, Promise<any>>} */
  #deliveries = new Map();
  #tab = randomKey(); // tabs share the storage, and must not replace each other's letters
  #name;

  /** Sends what earlier visits left unsent. @param {string} study */
  constructor(study) {
    this.#name = `${study} unsent`;
    for (const [key, letter] of Object.entries(recall(this.#name) ?? {}))
      this.#post(key, letter).catch(() => {});
    addEventListener("beforeunload", (event) => this.#unsent.size && !this.stored && event.preventDefault());
  }

  /**
   * Resolves to the server's reply, or to null if the trial was answered elsewhere. A later body for the same path
   * replaces one that is still unsent.
   * @param {string} code @param {string} path @param {unknown} body
   */
  put(code, path, body) {
    return this.#post(this.#key(code, path), { code, path, body });
  }

  /** For a draft that an answer has made pointless. @param {string} code @param {string} path */
  withdraw(code, path) {
    this.#set(this.#key(code, path), undefined);
  }

  async emptied() {
    while (this.#deliveries.size) await Promise.allSettled(this.#deliveries.values());
  }

  /** @param {string} code @param {string} path */
  #key(code, path) {
    return `${this.#tab} ${code} ${path}`;
  }

  /** @param {string} key @param {Letter} letter */
  #post(key, letter) {
    this.#set(key, letter);
    const delivery = this.#deliveries.get(key) ?? this.#deliver(key);
    this.#deliveries.set(key, delivery);
    return delivery;
  }

  /** @param {string} key */
  async #deliver(key) {
    let reply = null;
    try {
      while (this.#unsent.has(key)) reply = await persist((signal) => this.#sendNewest(key, signal));
      return reply;
    } catch (error) {
      this.refused.add(this.#unsent.get(key)?.code);
      this.#unsent.delete(key);
      throw error;
    } finally {
      this.#deliveries.delete(key);
    }
  }

  /** @param {string} key @param {AbortSignal} signal */
  async #sendNewest(key, signal) {
    const letter = this.#unsent.get(key);
    if (!letter) return null;
    let reply = null;
    try {
      reply = await askOnce("PUT", letter.path, letter.code, letter.body, signal);
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === "answered_elsewhere")) throw error;
      if (this.#unsent.has(key)) notify(error.message);
    }
    if (this.#unsent.get(key) === letter) this.#set(key, undefined);
    return reply;
  }

  /** @param {string} key @param {Letter | undefined} letter */
  #set(key, letter) {
    letter ? this.#unsent.set(key, letter) : this.#unsent.delete(key);
    this.stored = remember(this.#name, {
      ...recall(this.#name),
      ...Object.fromEntries(this.#unsent),
      [key]: letter,
    });
  }
}
