/** Leads a participant from the welcome to the last trial. The server alone says where they stand. */

import { clicked, find, write } from "./dom.js";
import { draw } from "./draw.js";
import { readPlates, welcome } from "./entrance.js";
import { chooseKeywords } from "./keywords.js";
import { notify, showCodeInTrouble } from "./notices.js";
import { Outbox } from "./outbox.js";
import { rest } from "./rest.js";
import { ask, preload, Refusal } from "./server.js";
import { recall, remember } from "./shared/storage.js";
import { vote } from "./vote.js";

/** @typedef {import("./server.js").State} State */
/**
 * @typedef {object} Session From starting or continuing, to "Stop for now" or the end.
 * @property {import("./server.js").About} about
 * @property {string} code
 * @property {Outbox} outbox
 * @property {AbortSignal} stopped
 */

const bar = find(document, "#bar", HTMLElement);

async function main() {
  showCodeInTrouble(recall(recall("study")) ?? "");
  /** @type {import("./server.js").About} */
  const about = await ask("GET", "study", "");
  document.title = about.title;
  remember("study", about.id);
  const outbox = new Outbox(about.id);
  for (;;) {
    showCodeInTrouble("");
    const code = recall(about.id) || (await welcome(about));
    remember(about.id, code);
    showCodeInTrouble(code);
    try {
      await takePart(about, code, outbox);
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === "not_found")) throw error;
      notify("The study no longer knows your code. Please start again."); // it was restored from a backup
    }
    remember(about.id, "");
  }
}

/**
 * Resolves when the participant leaves the browser to someone else.
 * @param {import("./server.js").About} about @param {string} code @param {Outbox} outbox
 */
async function takePart(about, code, outbox) {
  let finished;
  do {
    const stopping = new AbortController();
    bar.hidden = false;
    try {
      finished = await Promise.race([
        work({ about, code, outbox, stopped: stopping.signal }).then(() => true),
        clicked(bar, "#stop").then(() => false),
      ]);
    } finally {
      stopping.abort();
      bar.hidden = true;
    }
  } while (await rest(code, outbox, finished));
}

/** @param {Session} session */
async function work(session) {
  const { code, outbox, stopped } = session;
  /** @type {State | null} */
  let state = null;
  for (;;) {
    if (!state) await outbox.emptied();
    state ??= /** @type {State} */ (await ask("GET", "state", code));
    stopped.throwIfAborted();
    if (!state.upcoming.length && !state.keywords) return;
    state = await step(session, state);
  }
}

/**
 * Asks for the next thing, and resolves once the server has it. Null means that another device was quicker.
 * @param {Session} session @param {State} state @returns {Promise<State | null>}
 */
async function step(session, state) {
  const { about, code, outbox, stopped } = session;
  const [trial, following] = state.upcoming;
  /** @type {(path: string, body: unknown) => Promise<State | null>} */
  const send = (path, body) => {
    notify("");
    return outbox.put(code, path, body);
  };
  Object.assign(find(bar, "progress", HTMLProgressElement), { max: about.trials, value: state.answered });
  if (state.needs_screening) {
    write(bar, "#count", "");
    preload(trial);
    return send("screening", { readings: await readPlates(about.plates, stopped) });
  }
  write(bar, "#count", `${state.keywords?.trial ?? trial.number} of ${about.trials}`);
  if (state.keywords)
    return send(`keywords/${state.keywords.trial}`, await chooseKeywords(state.keywords, stopped));
  preload(following);
  const answer = await (about.kind === "preference"
    ? vote(trial, stopped)
    : draw(session, trial, state.draft));
  return answer && send(`answers/${trial.number}`, answer);
}

main().catch((error) => notify(`Sorry, ${error.message}. Reload the page to go on.`));
