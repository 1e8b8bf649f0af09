// Chooses a folder or a table on the server's machine. A browser's own chooser never tells a page the path.

/** @import { FolderContent, Location } from "../schema.js" */
import { call } from "../api.js";
import { icon, make } from "../dom.js";
import { counted, number } from "../wording.js";
import { button, buttonRow, Card, hint, textForm } from "./dialog.js";

/** @typedef {{title: string, confirm?: string, start?: string}} Question Without `confirm`, a table is wanted. */

export class Chooser {
  #card = new Card("chooser", "");
  #typed = textForm({ ariaLabel: "Path of the folder" }, (path) => this.#visit(path));
  #up = make("button", { type: "button", className: "quiet", ariaLabel: "Up one folder" }, icon("up"));
  #places = buttonRow();
  #list = make("ul", { className: "library-listing", ariaLabel: "In this folder", tabIndex: -1 });
  #summary = hint("");
  #confirm = button("", () => this.#confirmFolder(), "primary");
  /** @type {FolderContent | null} */
  #content = null;
  #visits = 0;
  /** @type {(chosen: Location | null) => void} */
  #answer = () => {};

  constructor() {
    this.#typed.form.prepend(this.#up);
    this.#up.onclick = () => this.#visit(this.#content?.parent?.key);
    this.#card.body.append(
      this.#places,
      this.#typed.form,
      this.#list,
      buttonRow(this.#summary, this.#confirm),
    );
    this.#card.dialog.onclose = () => this.#answer(null);
  }

  /** @param {Question} question @returns {Promise<Location | null>} Null if the user closes it. */
  async ask({ title, confirm, start }) {
    this.#card.title.textContent = title;
    this.#confirm.textContent = confirm ?? "";
    this.#confirm.hidden = !confirm;
    if (!(start && (await this.#visit(start)))) await this.#visit("~");
    this.#card.open();
    return new Promise((resolve) => {
      this.#answer = resolve;
    });
  }

  /** @param {Location} location */
  #choose(location) {
    this.#answer(location);
    this.#card.dialog.close();
  }

  /** A path that was typed counts without Enter. */
  async #confirmFolder() {
    const typed = this.#typed.input.value.trim();
    if (typed !== this.#content?.here.path && !(await this.#visit(typed))) return;
    if (this.#content) this.#choose(this.#content.here);
  }

  /** @param {string | undefined} path */
  async #visit(path) {
    const visit = ++this.#visits;
    const content = await this.#card.attempt(call("GET /api/library/browse", { parameters: { path } }));
    if (!content || visit !== this.#visits) return false;
    this.#content = content;
    this.#show(content);
    return true;
  }

  /** @param {FolderContent} content */
  #show({ here, parent, places, folders, tables, pictures, unlisted }) {
    const wantsTable = this.#confirm.hidden;
    /** @param {Location} location @param {string} symbol @param {() => unknown} action */
    const row = ({ name }, symbol, action) => {
      const opener = button("", action, "quiet");
      opener.append(icon(symbol), make("span", { dir: "auto" }, name));
      return make("li", {}, opener);
    };
    const rows = [
      ...(wantsTable ? tables : []).map((table) => row(table, "grid", () => this.#choose(table))),
      ...folders.map((folder) => row(folder, "folder", () => this.#visit(folder.key))),
    ];
    if (unlisted) rows.push(make("li", {}, hint(`And ${number(unlisted)} more: type the path above.`)));
    this.#list.replaceChildren(...rows);
    this.#list.scrollTop = 0;
    this.#places.replaceChildren(
      ...places.map(({ name, key }) => button(name, () => this.#visit(key), "pill")),
    );
    this.#typed.input.value = here.path;
    this.#up.disabled = !parent;
    this.#summary.textContent = wantsTable
      ? `${counted(tables.length, "table")} here`
      : `${counted(pictures, "picture")} and ${counted(folders.length + unlisted, "folder")} here`;
    if (document.activeElement !== this.#typed.input) this.#list.focus();
  }
}
