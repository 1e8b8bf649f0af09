// The boxes for words and for the filter, with the filter's errors.

/** @import { Problem } from "../api.js" */
/** @import { Store } from "../state/store.js" */
import { byId, make } from "../dom.js";
import { sentence } from "../wording.js";

export const TYPING_PAUSE_MS = 250;
const NEW_THOUGHT_MS = 2500; // typing after such a rest is a new search, and so a step for Back
const ROOM_FOR_HINT = 190; // pixels that the long placeholders take
const SHOWN_AROUND_FAULT = 30;

/** @param {Store} store @param {"words" | "filter"} part Also the id of its box. */
export function connectBox(store, part) {
  const box = byId(part, HTMLInputElement);
  let timer = 0;
  let committedAt = 0;
  const commit = () => {
    clearTimeout(timer);
    if (box.value === store.state[part]) return;
    if (performance.now() - committedAt > NEW_THOUGHT_MS) store.endRun();
    committedAt = performance.now();
    store.search({ [part]: box.value }, part);
  };
  if (box.clientWidth < ROOM_FOR_HINT) box.placeholder = box.dataset.short ?? "";
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(commit, TYPING_PAUSE_MS);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    commit();
    store.endRun();
  });
  store.watch([part], (state) => {
    if (box.value !== state[part]) box.value = state[part];
  });
}

/** Marks the place of a fault in the filter. @param {Problem | null} problem @param {string} filter */
export function showFilterError(problem, filter) {
  const error = byId("filter-error");
  error.hidden = !problem;
  byId("filter").ariaInvalid = String(Boolean(problem));
  if (!problem) return error.replaceChildren();
  const [characters, at] = [[...filter], problem.body.position ?? 0]; // the server counts code points
  const before = characters.slice(Math.max(0, at - SHOWN_AROUND_FAULT), at).join("");
  const after = characters.slice(at + 1, at + SHOWN_AROUND_FAULT).join("");
  const place = make("code", {}, before, make("mark", {}, characters[at] ?? " "), after);
  error.replaceChildren(sentence(problem.body.reason ?? problem.message), place);
}
