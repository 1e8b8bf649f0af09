/** A trial of the known-item study. */

import { clicked, find, show, sleep, write } from "./dom.js";
import { Pad } from "./pad.js";
import { askOnce, loadPicture } from "./server.js";
import { recall, remember } from "./shared/storage.js";

/**
 * @param {import("./server.js").About} about
 * @param {string} code
 * @param {import("./server.js").Trial} trial
 * @param {AbortSignal} stopped
 */
export async function draw(about, code, trial, stopped) {
  const target = await loadPicture(trial.picture, "The picture to draw");
  stopped.throwIfAborted();
  if (about.hide_after) await getReady(about.hide_after);
  const looks = countLook(about.id, `${code} ${trial.number}`);
  if (about.hide_after) await glimpse(target, about.hide_after, stopped);

  const screen = show("draw");
  const easel = find(screen, ".easel", HTMLElement);
  const aspect = target.naturalWidth / target.naturalHeight;
  write(screen, "h1", about.hide_after ? "Draw the picture from memory" : "Draw this picture");
  easel.style.setProperty("--aspect", String(aspect));
  if (!about.hide_after) easel.prepend(target);

  const search = oneAtATime(() => showResults(screen, code, pad));
  const pad = new Pad(find(screen, "canvas", HTMLCanvasElement), aspect, about.max_points, () => {
    enableButtons(screen, pad.drawing !== null);
    if (about.live) search();
  });
  enableButtons(screen, false);
  find(screen, ".undo", HTMLElement).addEventListener("click", () => pad.undo());
  find(screen, ".clear", HTMLElement).addEventListener("click", () => pad.clear());
  await Promise.race([clicked(screen, ".done"), clicked(screen, ".skip")]);
  screen.inert = true;
  return { drawing: pad.drawing, milliseconds: pad.milliseconds, looks };
}

/** @param {number} seconds */
function getReady(seconds) {
  const screen = show("look");
  write(screen, "p", `You will see a picture for ${seconds} s, and then draw it from memory.`);
  return clicked(screen, "button");
}

/**
 * @param {HTMLImageElement} target
 * @param {number} seconds
 * @param {AbortSignal} stopped
 */
async function glimpse(target, seconds, stopped) {
  const screen = show("look");
  find(screen, "button", HTMLElement).replaceWith(target);
  write(screen, "h1", "Remember this picture");
  for (let left = seconds; left > 0; left--) {
    write(screen, "p", `${left} s`);
    await sleep(1000);
    stopped.throwIfAborted();
  }
}

/**
 * How often this browser has shown the target of this trial, now included.
 * @param {string} study
 * @param {string} trial
 */
function countLook(study, trial) {
  const looks = (recall(`${study} looks`)?.[trial] ?? 0) + 1;
  remember(`${study} looks`, { [trial]: looks });
  return looks;
}

/**
 * Skip works only on a blank canvas, so that a slip cannot throw a drawing away.
 * @param {HTMLElement} screen
 * @param {boolean} hasInk
 */
function enableButtons(screen, hasInk) {
  for (const button of screen.querySelectorAll("button"))
    button.disabled = button.matches(".skip") === hasInk;
}

/**
 * @param {HTMLElement} screen
 * @param {string} code
 * @param {Pad} pad
 */
async function showResults(screen, code, pad) {
  const [results, drawing] = [find(screen, ".results", HTMLElement), pad.drawing];
  try {
    /** @type {string[]} */
    const urls = drawing ? await askOnce("POST", "results", code, { drawing }) : [];
    results.replaceChildren(
      ...urls.map((src, at) => Object.assign(new Image(), { src, alt: `Result ${at + 1}` })),
    );
  } catch {
    results.replaceChildren("No results just now. You can go on drawing.");
  }
}

/**
 * Calls that come while the work is under way become one more run after it.
 * @param {() => Promise<void>} work
 */
function oneAtATime(work) {
  let [running, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await work();
    }
    running = false;
  };
}
