/** Instructions, consent and the colour-vision screening. */

import { clicked, find, show, submitted, write } from "./dom.js";
import { notify } from "./notices.js";
import { ask, loadPicture, Refusal, randomKey } from "./server.js";
import { recall, remember } from "./shared/storage.js";

/**
 * Resolves to the code of the participant who has joined or come back.
 * @param {import("./server.js").About} about
 * @returns {Promise<string>}
 */
export async function welcome(about) {
  const screen = show("welcome");
  write(screen, "h1", about.title);
  write(screen, ".instructions", about.instructions);
  write(
    screen,
    ".length",
    `There are up to ${about.trials} pictures. You can stop at any time and go on later.`,
  );
  write(screen, ".consent", about.consent);
  const name = `${about.id} joining`;
  // If the reply to "Start" was lost, the same request finds the same participant, also after a reload.
  for (let joining = recall(name); ; joining = null) {
    const form = joining
      ? null
      : await Promise.race([submitted(screen, ".join"), submitted(screen, ".resume")]);
    if (form && !form.has("code")) joining = profileFrom(form);
    remember(name, joining);
    screen.inert = true;
    notify("");
    try {
      return joining
        ? (await ask("POST", "participants", "", joining)).code
        : await resume(form?.get("code"));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(`Sorry, ${error.message}.`);
    } finally {
      remember(name, null);
      screen.inert = false;
    }
  }
}

/**
 * Resolves to what the participant read on each plate.
 * @param {string[]} plates
 * @param {AbortSignal} stopped
 */
export async function readPlates(plates, stopped) {
  const pictures = await Promise.all(
    plates.map((url) => loadPicture(url, "A circle of coloured dots", stopped)),
  );
  /** @type {string[]} */
  const readings = [];
  for (const picture of pictures) {
    stopped.throwIfAborted();
    const screen = show("plate");
    write(screen, "h1", `Colour check ${readings.length + 1} of ${plates.length}`);
    find(screen, "img", HTMLImageElement).replaceWith(picture);
    find(screen, "input", HTMLInputElement).focus({ preventScroll: true });
    const typed = submitted(screen, "form").then((form) => String(form.get("reading")));
    readings.push(await Promise.race([typed, clicked(screen, ".none").then(() => "")]));
    screen.inert = true;
  }
  return readings;
}

/** @param {FormData} form */
function profileFrom(form) {
  return {
    ...Object.fromEntries(form),
    age: Number(form.get("age")) || null,
    consent: true,
    key: randomKey(),
  };
}

/** @param {unknown} typed */
async function resume(typed) {
  const code = String(typed).replace(/\s/g, "").toLowerCase();
  await ask("GET", "state", code);
  return code;
}
