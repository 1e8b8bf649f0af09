/** The screens after "Stop for now" and after the last trial. */

import { clicked, show, write } from "./dom.js";
import { notify, spaced } from "./notices.js";

/**
 * Resolves to whether the same participant goes on.
 * @param {string} code @param {import("./outbox.js").Outbox} outbox @param {boolean} finished
 */
export async function rest(code, outbox, finished) {
  for (;;) {
    const screen = show("rest");
    const choice = either(screen, ".primary", ".leave");
    write(screen, "code", spaced(code));
    if (finished) for (const part of screen.querySelectorAll(".unfinished")) part.remove();
    tellWhatIsSaved(screen, code, outbox);
    const goesOn = await choice;
    screen.inert = true;
    notify("");
    if (goesOn) return true;
    if (finished || (await mayForget(code))) return false;
  }
}

/** @param {HTMLElement} screen @param {string} code @param {import("./outbox.js").Outbox} outbox */
async function tellWhatIsSaved(screen, code, outbox) {
  const meanwhile = outbox.stored
    ? "If you close this page first, this browser will send the rest when you come back."
    : "Please keep this page open.";
  write(screen, ".saved", `Still sending your work… ${meanwhile}`);
  await outbox.emptied();
  const outcome = outbox.refused.has(code)
    ? "The study did not accept some of your work. Please tell the person who runs it."
    : "Your answers are saved. You can close this page.";
  write(screen, ".saved", outcome);
}

/** @param {string} code */
function mayForget(code) {
  const screen = show("leave");
  write(screen, "code", spaced(code));
  return either(screen, ".leave", ".primary");
}

/** @param {HTMLElement} screen @param {string} yes @param {string} no */
function either(screen, yes, no) {
  return Promise.race([clicked(screen, yes).then(() => true), clicked(screen, no).then(() => false)]);
}
