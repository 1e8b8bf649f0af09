// The owner's Library panel: folders, indexing, what was skipped, tags, and quitting.

/** @import { LibraryState, Status } from "../schema.js" */
import { asProblem, call, urlOf } from "../api.js";
import { byId, make, onClick } from "../dom.js";
import { counted, number, sentence } from "../wording.js";
import { Chooser } from "./chooser.js";
import { button, buttonRow, Card, hint } from "./dialog.js";
import { FolderRow } from "./folder.js";
import { SkippedFiles } from "./skipped.js";
import { Welcome } from "./welcome.js";

const MOST_KINDS_SHOWN = 8;
const ABOUT_TABLES = "From a spreadsheet saved as CSV, with the columns file and tags.";

export class LibraryPanel {
  #card = new Card("library", "Library");
  #chooser = new Chooser();
  #welcome = new Welcome(this.#chooser);
  #skipped = new SkippedFiles();
  #folders = make("div");
  /** @type {Map<string, FolderRow>} */
  #rows = new Map();
  #indexing = hint("");
  #pause = button("Pause", () => this.#togglePause());
  #leftOut = hint("");
  #showSkipped = button("", () => this.#skipped.open(), "link");
  #tagNote = hint(ABOUT_TABLES);
  /** @type {Status | null} */
  #status = null;
  #changes = 0;

  constructor() {
    const exportTags = make("a", { className: "button", href: urlOf("GET /api/library/tags"), download: "" });
    exportTags.append("Export");
    this.#tagNote.role = "status";
    this.#card.body.append(
      section(
        "Folders",
        [this.#folders],
        button("Add a folder…", () => this.#addFolder()),
      ),
      section("Indexing", [this.#indexing, this.#leftOut, this.#showSkipped], this.#pause),
      section(
        "Tags",
        [this.#tagNote],
        button("Import…", () => this.#importTags()),
        exportTags,
      ),
      make("section", {}, buttonRow(button("Quit sketchfind", () => this.#quit(), "quiet"))),
    );
    onClick("show-library", () => this.#open());
    onClick("show-skipped", () => this.#skipped.open());
  }

  /** @param {Status} status */
  update(status) {
    const before = this.#status;
    this.#status = status;
    byId("show-library").hidden = !status.may.manage;
    if (status.roots) this.#welcome.close();
    else if (!before && status.may.manage) this.#welcome.open();
    this.#showStatus(status);
    if (this.#card.dialog.open && status.revision !== before?.revision) this.#refresh();
  }

  #open() {
    this.#tagNote.textContent = ABOUT_TABLES;
    this.#card.open();
    this.#apply(call("GET /api/library"));
  }

  /** Quietly, and never over the answer to a later change. */
  async #refresh() {
    const changes = this.#changes;
    const state = await call("GET /api/library").catch(asProblem);
    if ("folders" in state && changes === this.#changes) this.#show(state);
  }

  /** @param {Promise<LibraryState>} change */
  async #apply(change) {
    const state = await this.#card.attempt(change);
    this.#changes++;
    if (state) this.#show(state);
    return state !== null;
  }

  /** Rows are kept, so that what is open or being typed stays while the counts change. @param {LibraryState} state */
  #show({ folders, left_out }) {
    const rows = new Map();
    for (const folder of folders) {
      const { location } = folder;
      const row =
        this.#rows.get(location.key) ??
        new FolderRow(location, this.#chooser, (change) => this.#apply(change));
      rows.set(location.key, row);
      row.show(folder);
    }
    if (String([...rows.keys()]) !== String([...this.#rows.keys()])) {
      this.#folders.replaceChildren(...[...rows.values()].map((row) => row.element));
    }
    this.#rows = rows;
    const kinds = Object.entries(left_out).map(([kind, count]) => `${kind} (${number(count)})`);
    if (kinds.length > MOST_KINDS_SHOWN) kinds.splice(MOST_KINDS_SHOWN, Infinity, "and others");
    this.#leftOut.textContent = kinds.length ? `Left out: ${kinds.join(", ")}.` : "";
  }

  /** @param {Status} status */
  #showStatus({ paused, progress, pictures, problems, skipped }) {
    const stopped = problems.find(({ kind }) => kind !== "warning");
    const state = paused ? "paused" : progress ? "working" : stopped ? stopped.detail : "up to date";
    this.#indexing.textContent = `${counted(pictures, "picture")}. ${sentence(state)}`;
    this.#pause.textContent = paused ? "Resume" : "Pause";
    this.#showSkipped.textContent = `${counted(skipped, "file")} skipped: see why`;
    this.#showSkipped.hidden = !skipped;
  }

  async #addFolder() {
    const chosen = await this.#chooser.ask({ title: "Add a folder", confirm: "Add this folder" });
    if (chosen) await this.#apply(call("POST /api/library/folders", { body: { paths: [chosen.key] } }));
  }

  async #togglePause() {
    const paused = !this.#status?.paused;
    const done = await this.#card.attempt(call("POST /api/library/pause", { body: { paused } }));
    if (done && this.#status) this.update({ ...this.#status, paused });
  }

  async #importTags() {
    const [start] = this.#rows.keys();
    const table = await this.#chooser.ask({ title: "Choose a table of tags", start });
    if (!table) return;
    const imported = await this.#card.attempt(call("POST /api/library/tags", { body: { path: table.key } }));
    if (imported)
      this.#tagNote.textContent = [`imported ${table.name}`, ...imported.warnings].map(sentence).join(" ");
  }

  async #quit() {
    if (!(await this.#card.attempt(call("POST /api/quit")))) return;
    document.dispatchEvent(new Event("sketchfind-quit"));
    const farewell = new Card("stopped", "sketchfind has stopped");
    farewell.body.append(
      hint("You can close this tab. Indexing goes on from where it was at the next start."),
    );
    farewell.dialog.oncancel = (event) => event.preventDefault();
    this.#card.dialog.close();
    farewell.open();
  }
}

/** @param {string} title @param {Node[]} content @param {...Node} actions */
function section(title, content, ...actions) {
  return make("section", {}, buttonRow(make("h3", {}, title), ...actions), ...content);
}
