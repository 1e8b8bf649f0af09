// Calls the server. Every address is relative, because a proxy may serve the page under a sub-path.

/** @import { Hit, Picture, Problem as ProblemBody, Routes } from "./schema.js" */
/** @import { Box, Query } from "./types.js" */

export const UNREACHABLE = 0;
export const SUPERSEDED = 409;

// Not crypto.randomUUID, which plain http on a LAN lacks.
const client = crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Problem extends Error {
  /** @param {string} message @param {number} status @param {Partial<ProblemBody>} [body] */
  constructor(message, status, body = {}) {
    super(message);
    this.status = status;
    this.body = body;
  }
}

/** For `catch`: passes on what is a fault of the page itself. @param {unknown} error */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}

/**
 * Throws a `Problem` if the server refuses or is gone. Parameters that the route's path does not name go
 * into the query string.
 * @template {keyof Routes} Route
 * @param {Route} route Such as "GET /api/pictures/{id}".
 * @param {{parameters?: Routes[Route]["parameters"], body?: Routes[Route]["body"]} & Omit<RequestInit, "body">} [request]
 * @returns {Promise<Routes[Route]["answer"]>}
 */
export async function call(route, { parameters, body, ...settings } = {}) {
  const sent =
    body === undefined || body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const method = route.split(" ")[0];
  const response = await accepted(urlOf(route, parameters), { method, ...sent, ...settings });
  return response.status === 204 ? null : response.json().catch(() => Promise.reject(unreachable()));
}

/** The address of a file, once the server has shown that it gives it. Throws a `Problem` if not. @param {string} url */
export async function check(url) {
  const response = await accepted(url, { headers: { Range: "bytes=0-0" } });
  await response.body?.cancel();
  return url;
}

/** @param {string} url @param {RequestInit} settings */
async function accepted(url, settings) {
  const response = await fetch(url, settings).catch(() => null);
  if (response?.ok) return response;
  const body = await response?.json().catch(() => undefined);
  // A proxy answers 502 to 504, without JSON, for a server that has gone.
  if (!response || (!body && response.status > 501)) throw unreachable();
  throw new Problem(body?.detail ?? `the server answered ${response.status}`, response.status, body);
}

const unreachable = () => new Problem("the server cannot be reached", UNREACHABLE);

/** @template {keyof Routes} Route @param {Route} route @param {Routes[Route]["parameters"]} [parameters] */
export function urlOf(route, parameters = {}) {
  const rest = new Map(Object.entries(parameters));
  const path = route.split(" /")[1].replace(/\{(\w+)\}/g, (_, name) => {
    const value = String(rest.get(name));
    rest.delete(name);
    return encodeURIComponent(value);
  });
  const pairs = [...rest].flatMap(([name, values]) => [values ?? []].flat().map((each) => [name, `${each}`]));
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** @param {Query} query @param {number} offset @param {number} limit */
export const search = (query, offset, limit) =>
  call("POST /api/search", { body: { ...query, offset, limit, client }, priority: "high" });

/** @param {Hit} hit @param {Query} query */
export const explain = ({ id, box }, { sketch, method }) =>
  call("POST /api/pictures/{id}/explanation", { parameters: { id }, body: { sketch, method, box } });

/** @param {File} file */
export const readDrawing = (file) => call("POST /api/drawings", { body: file });

export const inbox = () => call("GET /api/inbox");

/** With a `box`, of that part alone. @param {{id: string, box?: Box | null}} picture @param {"thumbnail" | "large"} form */
export const pictureUrl = ({ id, box }, form) =>
  urlOf(`GET /api/pictures/{id}/${form}`, { id, box: box?.join() });

/** @param {Picture} picture */
export const originalUrl = ({ id }) => urlOf("GET /api/pictures/{id}/original", { id });
