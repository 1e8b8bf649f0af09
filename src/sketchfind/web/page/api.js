// Calls the server. Every address is relative, because a proxy may serve the page under a sub-path.

/** @import { Explanation, Hit, InboxItem, MethodInfo, Query } from "./types.js" */
/** @import { ReadDrawing, SearchResponse, Status } from "./types.js" */

export const UNREACHABLE = 0;
export const SUPERSEDED = 409;
export const MAX_UPLOAD_BYTES = 64 * 2 ** 20;

// Not crypto.randomUUID, which plain http on a LAN lacks.
const client = crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Problem extends Error {
  /** @param {string} message @param {number} status @param {number | null} position In the filter. */
  constructor(message, status, position = null) {
    super(message);
    this.status = status;
    this.position = position;
  }
}

/** For `catch`: passes on what is a fault of the page itself. @param {unknown} error */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}

/** @param {string} path @param {RequestInit} [settings] @returns {Promise<any>} */
async function call(path, settings) {
  const response = await fetch(`api/${path}`, settings).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return body;
  // A proxy answers 502 to 504, without JSON, for a server that has gone.
  if (!response || response.ok || (!body && response.status > 501)) {
    throw new Problem("the server cannot be reached", UNREACHABLE);
  }
  throw new Problem(
    body?.detail ?? `the server answered ${response.status}`,
    response.status,
    body?.position,
  );
}

/** @param {string} path @param {object} body */
function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(body), priority: "high" });
}

/** @param {Query} query @param {number} offset @param {number} limit @returns {Promise<SearchResponse>} */
export const search = (query, offset, limit) =>
  post("search", { ...query, offset, limit, fold: true, client });

/** @param {Hit} hit @param {Query} query @returns {Promise<Explanation>} */
export const explain = (hit, { sketch, method }) =>
  post(`pictures/${hit.id}/explanation`, { sketch, method });

/** @param {File} file @returns {Promise<ReadDrawing>} */
export const readDrawing = (file) => call("drawings", { method: "POST", body: file });

/** @returns {Promise<MethodInfo[]>} */
export const methods = () => call("methods");

/** A server that has gone to sleep never answers, hence the time limit. @returns {Promise<Status>} */
export const status = () => call("status", { signal: AbortSignal.timeout(15_000) });

/** @returns {Promise<InboxItem>} */
export const inbox = () => call("inbox");

/** @returns {Promise<{path: string, reason: string}[]>} */
export const skipped = () => call("skipped");

/** @param {string} start @returns {Promise<{tag: string, files: number}[]>} */
export const tags = (start) => call(`tags?${new URLSearchParams({ start, limit: "8" })}`);

/** @param {Hit} hit @param {"thumbnail" | "large" | "original"} form */
export const pictureUrl = (hit, form) => `api/pictures/${hit.id}/${form}`;
