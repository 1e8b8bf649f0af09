/** Talks to the study's server, and keeps trying while it is out of reach. */

import { notify, sleep } from "./dom.js";

/**
 * @typedef {object} About
 * @property {string} id
 * @property {"preference" | "known-item"} kind
 * @property {string} title
 * @property {string} instructions
 * @property {string} consent
 * @property {number} trials
 * @property {string[]} plates
 * @property {number | null} hide_after
 * @property {boolean} live
 * @property {number} max_points
 */
/** @typedef {{number: number, picture: string, tiles: (string | null)[]}} Trial */
/** @typedef {{needs_screening: boolean, answered: number, upcoming: Trial[]}} State */

const RETRY_MILLISECONDS = 1500;

/** An answer that asking again would not change. */
export class Refusal extends Error {}

/**
 * @param {string} method
 * @param {string} path
 * @param {string} code The participant's.
 * @param {unknown} [body]
 */
export async function askOnce(method, path, code, body) {
  const response = await fetch(`api/${path}`, {
    method,
    headers: { "Content-Type": "application/json", "X-Participant": code },
    body: body === undefined ? null : JSON.stringify(body),
  });
  if (response.ok) return response.json();
  if (response.status === 429 || response.status >= 500) throw new Error(response.statusText);
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Refusal(detail);
}

/**
 * Asking again is safe, because the server counts each answer once.
 * @type {typeof askOnce}
 */
export function ask(...request) {
  return persist(() => askOnce(...request));
}

/**
 * A picture that is ready to be painted.
 * @param {string} url
 * @param {string} alt
 */
export function loadPicture(url, alt) {
  return persist(async () => {
    const image = Object.assign(new Image(), { src: url, alt, draggable: false });
    await image.decode();
    return image;
  });
}

/** @param {Trial | undefined} trial */
export function preload(trial) {
  for (const url of trial ? [trial.picture, ...trial.tiles] : []) {
    if (url) new Image().src = url;
  }
}

/**
 * @template Result
 * @param {() => Promise<Result>} attempt
 * @returns {Promise<Result>}
 */
async function persist(attempt) {
  for (let failed = false; ; failed = true) {
    try {
      const result = await attempt();
      if (failed) notify("");
      return result;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      notify("The study cannot be reached. Trying again…");
      await sleep(RETRY_MILLISECONDS);
    }
  }
}
