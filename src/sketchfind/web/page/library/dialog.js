// What the library's dialogs share.

import { asProblem } from "../api.js";
import { icon, make } from "../dom.js";
import { sentence } from "../wording.js";

/** A card with a title and a line for what went wrong, which a toast could not show above a modal dialog. */
export class Card {
  /** @param {string} id @param {string} title */
  constructor(id, title) {
    this.title = make("h2", { id: `${id}-title` }, title);
    this.body = make("div", { className: "library-body" });
    this.problem = make("p", { className: "library-problem", role: "alert", hidden: true });
    const close = make("button", { className: "quiet", ariaLabel: "Close" }, icon("close"));
    const head = make("form", { method: "dialog", className: "row" }, this.title, close);
    this.dialog = make("dialog", { id, className: "card library-card" }, head, this.problem, this.body);
    this.dialog.setAttribute("aria-labelledby", this.title.id);
    document.body.append(this.dialog);
  }

  open() {
    this.problem.hidden = true;
    if (!this.dialog.open) this.dialog.showModal();
  }

  /**
   * Waits for a call to the server, and shows its refusal.
   * @template Answer @param {Promise<Answer>} call @returns {Promise<Answer | null>}
   */
  async attempt(call) {
    this.problem.hidden = true;
    this.dialog.ariaBusy = "true";
    try {
      return await call;
    } catch (error) {
      this.problem.textContent = sentence(asProblem(error).message);
      this.problem.hidden = false;
      this.problem.scrollIntoView({ block: "nearest" });
      return null;
    } finally {
      this.dialog.ariaBusy = "false";
    }
  }
}

/** @param {string} label @param {() => unknown} action @param {string} [className] */
export const button = (label, action, className = "") =>
  make("button", { type: "button", className, onclick: () => action() }, label);

/** @param {...(Node | string)} children */
export const buttonRow = (...children) => make("div", { className: "library-row" }, ...children);

/** @param {string} text */
export const hint = (text) => make("p", { className: "library-hint" }, text);

/**
 * One line of text, sent with Enter.
 * @param {Partial<HTMLInputElement>} properties @param {(text: string) => unknown} send
 */
export function textForm(properties, send) {
  const input = make("input", { type: "text", spellcheck: false, autocomplete: "off", ...properties });
  const form = make("form", { className: "library-row" }, input);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value.trim());
  };
  return { form, input };
}
