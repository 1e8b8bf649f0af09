/** A trial of the known-item study. */

import { clicked, find, show, sleep, write } from "./dom.js";
import { notify } from "./notices.js";
import { Pad } from "./pad.js";
import { askOnce, loadPicture, randomKey } from "./server.js";

/**
 * One sitting at a trial. The server learns of each showing, and gets the drawing after each stroke.
 * Resolves to the answer, or to null if the trial was answered elsewhere.
 * @param {import("./main.js").Session} session
 * @param {import("./server.js").Trial} trial
 * @param {import("./server.js").Draft | null} draft From an earlier sitting that got as far as the canvas.
 */
export async function draw({ about, code, outbox, stopped }, trial, draft) {
  const target = await loadPicture(trial.picture, "The picture to draw", stopped);
  stopped.throwIfAborted();
  const sitting = randomKey();
  const path = `sittings/${trial.number}/${sitting}`;
  const shown = !(about.hide_after && draft);
  if (shown && about.hide_after) {
    await getReady(about.hide_after);
    outbox.put(code, path, { shown }).catch(() => {}); // the answer says it again
    await glimpse(target, about.hide_after, stopped);
  }

  const screen = show("draw");
  const easel = find(screen, ".easel", HTMLElement);
  const aspect = target.naturalWidth / target.naturalHeight;
  write(screen, "h1", about.hide_after ? "Draw the picture from memory" : "Draw this picture");
  easel.style.setProperty("--aspect", String(aspect));
  if (!about.hide_after) easel.prepend(target);

  const search = oneAtATime(() => showResults(screen, code, pad));
  const work = () => ({ shown, drawing: pad.drawing, milliseconds: pad.milliseconds });
  /** @type {() => void} */
  let leave = () => {};
  const save = () =>
    outbox.put(code, path, work()).then(
      (reply) => reply || leave(),
      () => {},
    );
  const changed = () => {
    if (screen.inert) return;
    enableButtons(screen, pad);
    if (pad.room < 1) notify("This drawing can take no more lines.");
    if (about.live) search();
    save();
  };
  const pad = new Pad(find(screen, "canvas", HTMLCanvasElement), aspect, about.max_points, draft, changed);
  changed();
  find(screen, ".undo", HTMLElement).addEventListener("click", () => pad.undo());
  find(screen, ".clear", HTMLElement).addEventListener("click", () => pad.clear());
  const handedIn = await new Promise((resolve) => {
    leave = () => resolve(false);
    for (const button of [".done", ".skip"]) clicked(screen, button).then(() => resolve(true));
  });
  screen.inert = true;
  if (!handedIn) return null;
  outbox.withdraw(code, path);
  return { sitting, ...work() };
}

/** @param {number} seconds */
async function getReady(seconds) {
  const screen = show("look");
  write(screen, "p", `You will see a picture for ${seconds} s, and then draw it from memory.`);
  await clicked(screen, "button");
  screen.inert = true;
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
 * Skip works only on a blank canvas, so that a slip cannot throw a drawing away.
 * @param {HTMLElement} screen
 * @param {Pad} pad
 */
function enableButtons(screen, pad) {
  const hasInk = pad.drawing !== null;
  const enabled = { undo: pad.canUndo, clear: hasInk, skip: !hasInk, done: hasInk };
  for (const [name, on] of Object.entries(enabled))
    find(screen, `.${name}`, HTMLButtonElement).disabled = !on;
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
