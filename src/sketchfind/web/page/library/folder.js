// One of the library's folders in the panel: what it holds, what is left out, moving and removing it.

/** @import { LibraryFolder, LibraryState } from "../schema.js" */
/** @import { Chooser } from "./chooser.js" */
import { call } from "../api.js";
import { icon, make } from "../dom.js";
import { counted } from "../wording.js";
import { button, buttonRow, hint, textForm } from "./dialog.js";

export class FolderRow {
  #state = make("span", { className: "library-hint" });
  #excludes = make("ul", { className: "library-row", ariaLabel: "Left out" });
  #shownExcludes = "";
  #detail = make("input", { type: "checkbox", onchange: () => this.#changeDetail() });

  /**
   * @param {LibraryFolder["location"]} location
   * @param {Chooser} chooser
   * @param {(change: Promise<LibraryState>) => Promise<boolean>} apply
   */
  constructor(location, chooser, apply) {
    this.location = location;
    this.chooser = chooser;
    this.apply = apply;
    const names = make("span", { dir: "auto" }, make("strong", {}, location.name), hint(location.path));
    const summary = make("summary", {}, icon("folder"), names, this.#state, icon("right"));
    this.element = make("details", { className: "library-folder" }, summary, this.#excludes);
    this.element.append(this.#excludeForm(), this.#detailChoice(), ...this.#actions());
  }

  /** @param {LibraryFolder} folder */
  show({ files, offline, excludes, detail }) {
    if (!this.#detail.disabled) this.#detail.checked = detail;
    this.#state.textContent = counted(files, "file") + (offline ? ", offline" : "");
    if (this.#shownExcludes === JSON.stringify(excludes)) return; // or a focused button would be lost
    this.#shownExcludes = JSON.stringify(excludes);
    this.#excludes.hidden = !excludes.length;
    this.#excludes.replaceChildren(
      ...excludes.map((glob) => {
        const onclick = () => this.#changeExcludes({ remove: [glob] });
        const back = make("button", { className: "quiet", ariaLabel: `Include ${glob} again`, onclick });
        back.append(icon("close"));
        return make("li", { className: "library-exclude" }, make("span", {}, `Without ${glob}`), back);
      }),
    );
  }

  /** @param {{add?: string[], remove?: string[]}} change */
  #changeExcludes(change) {
    return this.apply(call("POST /api/library/excludes", { body: { path: this.location.key, ...change } }));
  }

  #excludeForm() {
    const properties = { ariaLabel: "A name to leave out", placeholder: "A name, such as private or *.gif" };
    const { form, input } = textForm(properties, async (glob) => {
      if (await this.#changeExcludes({ add: [glob] })) input.value = "";
    });
    form.append(make("button", {}, "Leave out"));
    return form;
  }

  #detailChoice() {
    const cost = hint("For scans and pages. Analysing takes about ten times as long.");
    const text = make("span", {}, "Also find small parts of its pictures", cost);
    return make("label", { className: "library-row library-choice" }, this.#detail, text);
  }

  async #changeDetail() {
    const body = { path: this.location.key, detail: this.#detail.checked };
    this.#detail.disabled = true; // so that a refresh from before the change does not undo the tick
    if (!(await this.apply(call("POST /api/library/detail", { body })))) this.#detail.checked = !body.detail;
    this.#detail.disabled = false;
    this.#detail.focus();
  }

  #actions() {
    /** @param {boolean} isAsking */
    const ask = (isAsking) => {
      usual.hidden = isAsking;
      question.hidden = !isAsking;
      (isAsking ? keep : remove).focus();
    };
    const body = { path: this.location.key };
    const remove = button("Remove…", () => ask(true), "quiet");
    const keep = button("Keep it", () => ask(false));
    const usual = buttonRow(
      button("Leave out a folder…", () => this.#leaveOutFolder(), "quiet"),
      button("It has moved…", () => this.#move(), "quiet"),
      remove,
    );
    const question = buttonRow(
      hint("Its pictures will no longer be found. The files are not touched."),
      keep,
      button("Remove", () => this.apply(call("POST /api/library/folders/remove", { body })), "danger"),
    );
    question.hidden = true;
    return [usual, question];
  }

  async #leaveOutFolder() {
    const { name, key } = this.location;
    const title = `Leave out a folder of ${name}`;
    const chosen = await this.chooser.ask({ title, confirm: "Leave this folder out", start: key });
    if (chosen) await this.#changeExcludes({ add: [chosen.key] });
  }

  async #move() {
    const { name, key } = this.location;
    const chosen = await this.chooser.ask({ title: `Where is ${name} now?`, confirm: "It is this folder" });
    if (chosen)
      await this.apply(call("POST /api/library/folders/move", { body: { path: key, to: chosen.key } }));
  }
}
