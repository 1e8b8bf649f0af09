/** After a drawing: the words with which the participant would search for its picture. */

import { find, show, submitted } from "./dom.js";
import { loadPicture } from "./server.js";

/** @param {import("./server.js").KeywordQuestion} question @param {AbortSignal} stopped */
export async function chooseKeywords({ picture, tags }, stopped) {
  const target = picture && (await loadPicture(picture, "The picture that you drew", stopped));
  stopped.throwIfAborted();
  const screen = show("keywords");
  const choices = find(screen, "fieldset", HTMLElement);
  if (target) find(screen, "form", HTMLElement).before(target);
  choices.hidden = !tags.length;
  for (const tag of tags) {
    const label = Object.assign(document.createElement("label"), { className: "check" });
    label.append(
      Object.assign(document.createElement("input"), { type: "checkbox", name: "tag", value: tag }),
      tag,
    );
    choices.append(label);
  }
  const form = await submitted(screen, "form");
  screen.inert = true;
  return { tags: form.getAll("tag"), words: form.get("words") };
}
