// Keeps asking the server how it is, and shows indexing, its problems and a lost connection.

/** @import { Progress, Status } from "./schema.js" */
import * as api from "./api.js";
import { byId, say, setText } from "./dom.js";
import { counted, number, sentence, timeLeft } from "./wording.js";

const POLL_MS = 1000;
const PATIENCE_MS = 15_000; // a server that has gone to sleep never answers
/** @type {Record<Progress["stage"], string>} */
const STAGES = {
  scanning: "Looking through the folders",
  reading: "Reading pictures",
  computing: "Updating the index",
  downloading: "Downloading the model, once",
  updating: "Updating the index",
  analysing: "Analysing the pictures",
  refining: "Refining the analysis",
};

/** The server's last answer. @type {Status | null} */
export let status = null;

/** @param {keyof Status["may"]} action */
export const may = (action) => status?.may[action] ?? false;

export const siteName = () => status?.collection.title ?? "sketchfind";

export class Monitor {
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
      if (!document.hidden || !status) await this.#poll();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** @param {api.Problem} problem */
  lose(problem) {
    this.#wasLost = true;
    const unreachable =
      "The server has stopped or cannot be reached. Your search is safe, and the page keeps trying.";
    say("lost", problem.status === api.UNREACHABLE ? unreachable : sentence(problem.message));
    byId("indexing").hidden = true; // nobody knows that any more
  }

  async #poll() {
    try {
      status = await api.call("GET /api/status", { signal: AbortSignal.timeout(PATIENCE_MS) });
      if (this.#hasQuit) return;
      const recovered = this.#wasLost;
      this.#wasLost = false;
      say("lost", "");
      setText("title", siteName());
      showProgress(status);
      showLibraryNotes(status);
      await this.heard(status, recovered);
    } catch (error) {
      if (!this.#hasQuit) this.lose(api.asProblem(error));
    }
  }
}

/** @param {Status} status */
function showProgress({ progress }) {
  byId("indexing").hidden = !progress;
  if (!progress) return;
  const { stage, done, total, seconds_left, bytes_done, bytes_total } = progress;
  const megabytes = [bytes_done, bytes_total].map((bytes) => number(Math.round((bytes ?? 0) / 1e6)));
  const doing = STAGES[stage] + (bytes_total ? `: ${megabytes.join(" of ")} MB` : "");
  const amount = (total ? [done, total] : [done]).map(number).join(" of ");
  const left = seconds_left === null ? "" : ` · ${timeLeft(seconds_left)}`;
  setText("indexing-stage", doing);
  setText("indexing-amount", done || total ? amount + left : "");
  const bar = byId("indexing-bar", HTMLProgressElement);
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
}

/** @param {Status} status */
function showLibraryNotes({ problems, offline_roots, paused, skipped }) {
  const offline = `${counted(offline_roots, "folder")} offline: the pictures are still found, and shown as previews`;
  const notes = [
    ...(offline_roots ? [offline] : []),
    ...(paused ? ["indexing is paused"] : []),
    ...problems.map(({ detail }) => detail),
  ];
  setText("warnings", notes.map(sentence).join(" "));
  say("show-skipped", skipped ? `${counted(skipped, "file")} skipped` : "");
  byId("library-notes").hidden = !notes.length && !skipped;
}
