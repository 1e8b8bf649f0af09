/** Leads a participant from the welcome to the last trial. */

import { clicked, find, notify, show, write } from "./dom.js";
import { draw } from "./draw.js";
import { readPlates, welcome } from "./entrance.js";
import { ask, preload, Refusal } from "./server.js";
import { recall, remember } from "./shared/storage.js";
import { vote } from "./vote.js";

/** @typedef {import("./server.js").About} About */
/** @typedef {import("./server.js").State} State */

const bar = find(document, "#bar", HTMLElement);

async function main() {
  /** @type {About} */
  const about = await ask("GET", "study", "");
  document.title = about.title;
  for (;;) {
    const code = recall(about.id) || (await welcome(about));
    remember(about.id, code);
    await takePart(about, code);
    remember(about.id, "");
  }
}

/**
 * Resolves when the participant leaves the browser to someone else.
 * @param {About} about
 * @param {string} code
 */
async function takePart(about, code) {
  /** @type {State} */
  let state;
  try {
    state = await ask("GET", "state", code);
  } catch (error) {
    if (error instanceof Refusal) return; // the study was restored from before they joined
    throw error;
  }
  if (state.needs_screening) {
    preload(state.upcoming[0]);
    state = await ask("PUT", "screening", code, { readings: await readPlates(about.plates) });
  }
  do state = await runTrials(about, code, state);
  while (await rest(code, state.upcoming.length > 0));
}

/**
 * Resolves at the end, or when the participant stops.
 * @param {About} about
 * @param {string} code
 * @param {State} state
 */
async function runTrials(about, code, state) {
  const stopping = new AbortController();
  const stopped = clicked(bar, "#stop").then(() => null);
  for (let trial = state.upcoming[0]; trial; trial = state.upcoming[0]) {
    bar.hidden = false;
    write(bar, "#count", `${trial.number} of ${about.trials}`);
    Object.assign(find(bar, "progress", HTMLProgressElement), { max: about.trials, value: state.answered });
    const answering =
      about.kind === "preference" ? vote(trial, stopping.signal) : draw(about, code, trial, stopping.signal);
    preload(state.upcoming[1]);
    const answer = await Promise.race([answering, stopped]);
    if (!answer) break;
    // Neither the next trial nor "Your answers are saved" comes before the server has the answer.
    state = await ask("PUT", `answers/${trial.number}`, code, answer);
  }
  stopping.abort();
  bar.hidden = true;
  return state;
}

/**
 * Resolves to whether the same participant goes on.
 * @param {string} code
 * @param {boolean} unfinished
 */
function rest(code, unfinished) {
  const screen = show("rest");
  const choices = [clicked(screen, ".primary").then(() => true), clicked(screen, ".leave").then(() => false)];
  write(screen, "code", code.replace(/(.{4})(?!$)/g, "$1 "));
  if (!unfinished) for (const part of screen.querySelectorAll(".unfinished")) part.remove();
  return Promise.race(choices);
}

main().catch((error) =>
  notify(`Sorry, ${error.message}. Your earlier answers are saved: reload the page to go on.`),
);
