/** Talks to the study's server, and keeps trying while it is out of reach. Every request is safe to repeat. */

import { sleep } from "./dom.js";
import { reportTrouble } from "./notices.js";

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
/** @typedef {{width: number, height: number, strokes: {points: number[][]}[]}} Drawing */
/** @typedef {{drawing: Drawing | null, milliseconds: number}} Draft */
/** @typedef {{trial: number, picture: string | null, tags: string[]}} KeywordQuestion */
/**
 * @typedef {object} State
 * @property {boolean} needs_screening
 * @property {number} answered
 * @property {Trial[]} upcoming
 * @property {Draft | null} draft
 * @property {KeywordQuestion | null} keywords
 */

const RETRY_MILLISECONDS = 1500;
const SLOW_MILLISECONDS = 3000; // a longer wait gets a notice
// The limit doubles after each time-out, so that a large drawing gets through a slow line in the end.
const FIRST_LIMIT_MILLISECONDS = 10_000;
const LONGEST_LIMIT_MILLISECONDS = 160_000;
const FINAL_STATUSES = [400, 404, 409, 413, 422];

/** An answer of the study's own server that asking again would not change. */
export class Refusal extends Error {
  /** @param {{detail: string, kind: string}} problem */
  constructor({ detail, kind }) {
    super(detail);
    this.kind = kind;
  }
}

/** A failure that may pass, with its own words for the participant. */
class Trouble extends Error {}

/**
 * @param {string} method
 * @param {string} path
 * @param {string} code The participant's.
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
export async function askOnce(method, path, code, body, signal) {
  const response = await fetchOnce(`api/${path}`, {
    method,
    headers: { "Content-Type": "application/json", "X-Participant": code },
    body: body === undefined ? null : JSON.stringify(body),
    signal: signal ?? AbortSignal.timeout(FIRST_LIMIT_MILLISECONDS),
  });
  return response.json();
}

/** @param {string} method @param {string} path @param {string} code @param {unknown} [body] */
export function ask(method, path, code, body) {
  return persist((signal) => askOnce(method, path, code, body, signal));
}

/**
 * A picture that is ready to be painted.
 * @param {string} url
 * @param {string} alt
 * @param {AbortSignal} stopped
 */
export function loadPicture(url, alt, stopped) {
  const missing = new Trouble(
    `The picture ${url.split("/").pop()} is missing or damaged. Please tell the person who runs this study.`,
  );
  /** @type {RequestCache} */
  let cache = "default";
  return persist(async (signal) => {
    const response = await fetchOnce(url, { signal, cache }).catch((error) => {
      throw error instanceof Refusal ? missing : error;
    });
    cache = "reload"; // a second attempt must not get the same damaged copy
    const src = URL.createObjectURL(await response.blob());
    const image = Object.assign(new Image(), { src, alt, draggable: false });
    await image
      .decode()
      .catch(() => Promise.reject(missing))
      .finally(() => URL.revokeObjectURL(src));
    return image;
  }, stopped);
}

/** Fills the browser's cache. A failure shows when the picture is needed. @param {Trial | undefined} trial */
export function preload(trial) {
  for (const url of trial ? [trial.picture, ...trial.tiles] : []) {
    if (!url) continue;
    fetch(url, { signal: AbortSignal.timeout(FIRST_LIMIT_MILLISECONDS) })
      .then((response) => response.blob())
      .catch(() => {});
  }
}

/** 128 random bits, by which the server knows a repeated request. `randomUUID` is missing on plain http. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Tries until it succeeds, is refused or is stopped, with a notice meanwhile.
 * @template Result
 * @param {(signal: AbortSignal) => Promise<Result>} attempt
 * @param {AbortSignal} [stopped]
 * @returns {Promise<Result>}
 */
export async function persist(attempt, stopped) {
  const slow = setTimeout(
    () => reportTrouble(attempt, "The study is slow to answer. Still trying…"),
    SLOW_MILLISECONDS,
  );
  let limit = FIRST_LIMIT_MILLISECONDS;
  try {
    for (;;) {
      stopped?.throwIfAborted();
      const signal = AbortSignal.timeout(limit);
      try {
        return await attempt(signal);
      } catch (error) {
        if (error instanceof Refusal) throw error;
        clearTimeout(slow);
        if (signal.aborted) limit = Math.min(2 * limit, LONGEST_LIMIT_MILLISECONDS);
        const text = error instanceof Trouble ? error.message : "The study cannot be reached. Trying again…";
        reportTrouble(attempt, text);
        await sleep(RETRY_MILLISECONDS);
      }
    }
  } finally {
    clearTimeout(slow);
    reportTrouble(attempt, "");
  }
}

/** @param {string} url @param {RequestInit} request */
async function fetchOnce(url, request) {
  const response = await fetch(url, request);
  if (response.ok) return response;
  if (response.status === 401) throw new Trouble("Please open the link that you were given once more.");
  const problem = await response.json(); // a proxy's own error page fails here, and counts as an outage
  throw problem.kind && FINAL_STATUSES.includes(response.status)
    ? new Refusal(problem)
    : new Error(problem.detail);
}
