// Keeps asking the server how it is, and shows indexing, skipped files and a lost connection.

/** @import { Progress, Status } from "./schema.js" */
import * as api from "./api.js";
import { byId, say, setText } from "./dom.js";
import { counted, number, sentence, timeLeft } from "./wording.js";

const POLL_MS = 1000;
const PATIENCE_MS = 15_000; // a server that has gone to sleep never answers
const STAGES = {
  scanning: "Looking through the folders",
  reading: "Reading pictures",
  computing: "Updating the index",
  downloading: "Downloading the model, once",
  updating: "Updating the index",
  analysing: "Analysing the pictures",
  refining: "Refining the analysis",
};

export class Monitor {
  /** @type {Status | null} */
  status = null;
  #wasLost = false;
  #hasQuit = false;

  /** @param {(status: Status, recovered: boolean) => Promise<void>} heard Called after every answer. */
  constructor(heard) {
    this.heard = heard;
    document.addEventListener("sketchfind-quit", () => {
      this.#hasQuit = true;
    });
  }

  async run() {
    while (!this.#hasQuit) {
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
      if (this.#hasQuit) return;
      const recovered = this.#wasLost;
      this.#wasLost = false;
      say("lost", "");
      showProgress(this.status.progress);
      showLibraryNotes(this.status);
      await this.heard(this.status, recovered);
    } catch (error) {
      if (!this.#hasQuit) this.lose(api.asProblem(error));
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
