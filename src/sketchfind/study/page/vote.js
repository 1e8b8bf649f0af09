/** A trial of the preference study. */

import { find, SETTLE_MILLISECONDS, show, sleep } from "./dom.js";
import { loadPicture } from "./server.js";

/**
 * @param {import("./server.js").Trial} trial
 * @param {AbortSignal} stopped
 * @returns {Promise<{place: number, milliseconds: number}>}
 */
export async function vote(trial, stopped) {
  // All appear at once: otherwise pictures that were seen before would come first.
  const [query, ...tiles] = await Promise.all([
    loadPicture(trial.picture, "The picture to match", stopped),
    ...trial.tiles.map((url, place) => makeTile(url, place, stopped)),
  ]);
  stopped.throwIfAborted();
  const board = find(show("vote"), ".board", HTMLFieldSetElement);
  board.append(query, ...tiles);
  const shownAt = performance.now();
  await sleep(SETTLE_MILLISECONDS);
  stopped.throwIfAborted();
  board.disabled = false;

  const answered = new AbortController();
  stopped.addEventListener("abort", () => answered.abort());
  document.addEventListener(
    "keydown",
    (event) => {
      if (event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;
      tiles[Number(event.key) - 1]?.click();
    },
    { signal: answered.signal },
  );
  /** @type {number} */
  const place = await new Promise((resolve) => {
    for (const [at, tile] of tiles.entries()) tile.addEventListener("click", () => resolve(at));
  });
  answered.abort();
  tiles[place]?.classList.add("chosen");
  board.disabled = true;
  return { place, milliseconds: Math.round(performance.now() - shownAt) };
}

/**
 * @param {string | null} url
 * @param {number} place
 * @param {AbortSignal} stopped
 */
async function makeTile(url, place, stopped) {
  const tile = Object.assign(document.createElement("button"), { type: "button", className: "tile" });
  const key = Object.assign(document.createElement("kbd"), { textContent: String(place + 1) });
  tile.style.gridArea = `t${place + 1}`;
  tile.append(url ? await loadPicture(url, "Picture", stopped) : "No similar image", key);
  return tile;
}
