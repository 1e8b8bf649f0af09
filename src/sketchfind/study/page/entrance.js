/** Instructions, consent and the colour-vision screening. */

import { clicked, find, notify, show, submitted, write } from "./dom.js";
import { ask, loadPicture, Refusal } from "./server.js";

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
  for (;;) {
    const form = await Promise.race([submitted(screen, ".join"), submitted(screen, ".resume")]);
    try {
      const code = await (form.has("code") ? resume(form) : join(form));
      notify("");
      return code;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      notify(`Sorry, ${error.message}.`);
    }
  }
}

/**
 * Resolves to what the participant read on each plate.
 * @param {string[]} plates
 */
export async function readPlates(plates) {
  const pictures = plates.map((url) => loadPicture(url, "A circle of coloured dots"));
  /** @type {string[]} */
  const readings = [];
  for (const loading of pictures) {
    const picture = await loading;
    const screen = show("plate");
    write(screen, "h1", `Colour check ${readings.length + 1} of ${plates.length}`);
    find(screen, "img", HTMLImageElement).replaceWith(picture);
    find(screen, "input", HTMLInputElement).focus({ preventScroll: true });
    const typed = submitted(screen, "form").then((form) => String(form.get("reading")));
    readings.push(await Promise.race([typed, clicked(screen, ".none").then(() => "")]));
  }
  return readings;
}

/** @param {FormData} form */
async function join(form) {
  const profile = { ...Object.fromEntries(form), age: Number(form.get("age")) || null, consent: true };
  return String((await ask("POST", "participants", "", profile)).code);
}

/** @param {FormData} form */
async function resume(form) {
  const code = String(form.get("code")).replaceAll(" ", "").toLowerCase();
  await ask("GET", "state", code);
  return code;
}
