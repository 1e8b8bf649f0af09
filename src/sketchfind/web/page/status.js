// Keeps asking the server how it is, and shows indexing, skipped files and a lost connection.

/** @import { Progress, Status } from "./schema.js" */
import * as api from "./api.js";
import { byId, make, onClick, say, setText } from "./dom.js";
import { toast } from "./toast.js";
import { counted, number, sentence, timeLeft } from "./wording.js";

const POLL_MS = 1000;
const PATIENCE_MS = 15_000; // a server that has gone to sleep never answers
const MOST_SKIPPED_SHOWN = 1000;
const STAGES = {
  scanning: "Looking through the folders",
  reading: "Reading pictures",
  computing: "Updating the index",
  downloading: "Downloading the model, once",
  learning: "Analysing the pictures",
};

export class Monitor {
  /** @type {Status | null} */
  status = null;
  #wasLost = false;

  /** @param {(status: Status, recovered: boolean) => Promise<void>} heard Called after every answer. */
  constructor(heard) {
    this.heard = heard;
    onClick("show-skipped", showSkipped);
  }

  async run() {
    for (;;) {
      if (!document.hidden || !this.status) await this.#poll();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** @param {api.Problem} problem */
  lose({ status, message }) {
    this.#wasLost = true;
    const unreachable = "The server cannot be reached. Your drawing is safe, and the page keeps trying.";
    say("lost", status === api.UNREACHABLE ? unreachable : sentence(message));
  }

  async #poll() {
    try {
      this.status = await api.call("GET /api/status", { signal: AbortSignal.timeout(PATIENCE_MS) });
      const recovered = this.#wasLost;
      this.#wasLost = false;
      say("lost", "");
      showProgress(this.status.progress);
      showLibraryNotes(this.status);
      await this.heard(this.status, recovered);
    } catch (error) {
      this.lose(api.asProblem(error));
    }
  }
}

/** @param {Progress | null} progress */
function showProgress(progress) {
  byId("indexing").hidden = !progress;
  if (!progress) return;
  const { stage, done, total, seconds_left } = progress;
  const [scale, unit] = stage === "downloading" ? [1e6, " MB"] : [1, ""];
  const amounts = (total ? [done, total] : [done]).map((value) => number(Math.round(value / scale)));
  const left = seconds_left === null ? "" : ` · ${timeLeft(seconds_left)}`;
  setText("indexing-stage", STAGES[stage]);
  setText("indexing-amount", done || total ? amounts.join(" of ") + unit + left : "");
  const bar = byId("indexing-bar", HTMLProgressElement);
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

/** @param {Status} status */
function showLibraryNotes({ warnings, offline_roots, skipped }) {
  const offline = `${counted(offline_roots, "folder")} offline: the pictures are still found, and shown as previews`;
  const notes = [...(offline_roots ? [offline] : []), ...warnings];
  setText("warnings", notes.map(sentence).join(" "));
  say("show-skipped", skipped ? `${counted(skipped, "file")} skipped` : "");
  byId("library-notes").hidden = !notes.length && !skipped;
}

async function showSkipped() {
  const files = await api.call("GET /api/skipped").catch(api.asProblem);
  if (files instanceof api.Problem) return toast(sentence(files.message));
  const shown = files.slice(0, MOST_SKIPPED_SHOWN);
  if (files.length > shown.length) {
    shown.push({ path: `And ${number(files.length - shown.length)} more`, reason: "see sketchfind info" });
  }
  const rows = shown.flatMap(({ path, reason }) => [
    make("dt", {}, path ?? ""),
    make("dd", {}, sentence(reason)),
  ]);
  byId("skipped-files").replaceChildren(...rows);
  byId("skipped", HTMLDialogElement).showModal();
}
