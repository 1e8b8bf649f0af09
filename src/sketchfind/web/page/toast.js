// A passing message, with at most one button.

import { byId, say, setText } from "./dom.js";

const SHOWN_MS = 10_000;
let timer = 0;

document.addEventListener("close", () => document.body.append(byId("messages")), { capture: true });

/** @param {string} text @param {{label: string, run: () => unknown}} [action] */
export function toast(text, action) {
  // A modal dialog covers the rest of the page, and makes it inert.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(byId("messages"));
  byId("toast").hidden = false;
  setText("toast-text", text);
  say("toast-action", action?.label ?? "");
  byId("toast-action").onclick = () => {
    hideToast();
    action?.run();
  };
  clearTimeout(timer);
  timer = setTimeout(hideToast, SHOWN_MS);
}

export function hideToast() {
  byId("toast").hidden = true;
}
