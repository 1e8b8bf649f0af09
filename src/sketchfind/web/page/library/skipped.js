// Lists the files that could not be indexed, under their reasons.

/** @import { SkippedFile } from "../schema.js" */
import { call } from "../api.js";
import { make } from "../dom.js";
import { counted, number, sentence } from "../wording.js";
import { Card, hint } from "./dialog.js";

const MOST_FOR_A_REASON = 200;
const FEW = 12; // so few files need no folding

export class SkippedFiles {
  #card = new Card("skipped", "Skipped files");

  async open() {
    this.#card.open();
    const files = (await this.#card.attempt(call("GET /api/skipped"))) ?? [];
    /** @type {Map<string, SkippedFile[]>} */
    const byReason = new Map(files.map(({ reason }) => [reason, []]));
    for (const file of files) byReason.get(file.reason)?.push(file);
    const commonestFirst = [...byReason].sort(([, one], [, other]) => other.length - one.length);
    this.#card.body.replaceChildren(...commonestFirst.map((each) => group(...each, files.length <= FEW)));
  }
}

/** @param {string} reason @param {SkippedFile[]} files @param {boolean} open */
function group(reason, files, open) {
  const rows = files.slice(0, MOST_FOR_A_REASON).map(({ path }) => make("li", { dir: "auto" }, path ?? ""));
  const more = files.length - rows.length;
  if (more) rows.push(make("li", {}, `And ${number(more)} more, which sketchfind info lists`));
  const summary = make("summary", {}, sentence(reason), hint(counted(files.length, "file")));
  return make("details", { className: "library-reason", open }, summary, make("ul", {}, ...rows));
}
