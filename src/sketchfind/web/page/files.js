// Files in and out: open, photograph, drop, paste, the inbox, and save.

/** @import { DrawingHistory } from "./canvas/history.js" */
/** @import { Examples } from "./query/examples.js" */
/** @import { MethodPanel } from "./query/methods.js" */
/** @import { ReadDrawing } from "./schema.js" */
import * as api from "./api.js";
import { asStrokeJson, normalised } from "./canvas/geometry.js";
import { byId, isTyping, make, onClick } from "./dom.js";
import { recall, remember } from "./shared/storage.js";
import { status } from "./status.js";
import { toast } from "./toast.js";

const BAD_FILE = 400; // any other failure is the server's, or the connection's

export class Files {
  /** Counts what has taken the canvas, so that a slow file gives way to whatever came after it. */
  #turn = 0;

  /** @param {DrawingHistory} history @param {MethodPanel} methods @param {Examples} examples */
  constructor(history, methods, examples) {
    this.history = history;
    this.examples = examples;
    history.addEventListener("replace", () => this.#turn++);
    followTicks(history, methods);
    onChosen("open", "sketch-file", (file) => this.#openSketch(file));
    onChosen("photograph", "paper-file", (file) => this.#openSketch(file));
    onChosen("choose-example", "example-file", (file) => examples.useFile(file));
    onClick("save", () => this.#save());
    onDropped((file, asExample) => (asExample ? examples.useFile(file) : this.#openSketch(file)));
    document.addEventListener("paste", (event) => {
      const file = event.clipboardData?.files[0];
      // Office puts a picture of copied text beside the text.
      if (!file || (isTyping(event) && event.clipboardData?.getData("text/plain"))) return;
      event.preventDefault();
      this.#openSketch(file);
    });
  }

  /** @param {boolean} unlessSeen On loading, when the latest file may have been shown in an earlier visit. */
  async openInbox(unlessSeen = false) {
    const { number, name, content, error } = await api.inbox();
    const seen = [number, name, JSON.stringify(content).length].join(); // numbers start again with the server
    if (unlessSeen && recall("inbox") === seen) return;
    remember("inbox", seen);
    if (!content) return toast(`${name} in the inbox cannot be read: ${error}.`);
    toast(`${name} came in from the inbox.`, { label: "Undo", run: this.#place(content) });
  }

  /** @param {File} file */
  async #openSketch(file) {
    const limit = status?.max_upload_bytes ?? Infinity;
    if (file.size > limit) return toast(`${file.name} is larger than the limit of ${limit / 2 ** 20} MiB.`);
    toast(`Reading ${file.name}…`);
    const turn = ++this.#turn;
    const read = await api.readDrawing(file).catch(api.asProblem);
    if (turn !== this.#turn) return;
    const failed = read instanceof api.Problem;
    if (failed && read.status !== BAD_FILE) {
      const again = { label: "Try again", run: () => this.#openSketch(file) };
      return toast(`${file.name} was not opened: ${read.message}.`, again);
    }
    const takeBack = failed ? null : this.#place(read);
    const instead = {
      label: "Use as an example photo instead",
      run: () => {
        takeBack?.();
        this.examples.useFile(file);
      },
    };
    toast(
      failed
        ? `${file.name} cannot be read as a sketch: ${read.message}.`
        : `Opened ${file.name} as a sketch.`,
      /\.(json|svg|inkml|xml)$/i.test(file.name) ? undefined : instead,
    );
  }

  /** Puts it on the canvas, and returns how to take it back. @param {ReadDrawing} read */
  #place({ drawing, options }) {
    const before = this.history.current;
    const placed = { ...normalised(drawing), ticked: Object.keys(options).length ? options : undefined };
    this.history.replace(placed);
    return () => (this.history.current === placed ? this.history.undo() : this.history.replace(before));
  }

  #save() {
    const href = URL.createObjectURL(
      new Blob([JSON.stringify(asStrokeJson(this.history.current))], { type: "application/json" }),
    );
    make("a", { href, download: "sketch.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

/** A sheet's ticks hold for as long as its drawing does. @param {DrawingHistory} history @param {MethodPanel} methods */
function followTicks(history, methods) {
  /** @type {ReadDrawing["options"] | undefined} */
  let applied;
  history.addEventListener("change", () => {
    const { ticked } = history.current;
    if (ticked === applied) return;
    applied = ticked;
    methods.applyTicked(ticked ?? {});
  });
}

/** @param {string} buttonId @param {string} inputId @param {(file: File) => unknown} use */
function onChosen(buttonId, inputId, use) {
  const input = byId(inputId, HTMLInputElement);
  onClick(buttonId, () => input.click());
  input.addEventListener("change", () => {
    if (input.files?.[0]) use(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  });
}

/** @param {(file: File, asExample: boolean) => unknown} use */
function onDropped(use) {
  const zones = byId("drop");
  /** @param {DragEvent} event */
  const isOnExample = ({ target }) => target instanceof Node && byId("drop-example").contains(target);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zones.hidden = false;
    zones.dataset.over = isOnExample(event) ? "example" : "sketch";
  });
  zones.addEventListener("dragleave", (event) => {
    zones.hidden = !event.relatedTarget;
  });
  zones.addEventListener("pointermove", () => {
    zones.hidden = true; // a drag that was given up may send no event of its own
  });
  document.addEventListener("drop", (event) => {
    zones.hidden = true;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    use(file, isOnExample(event));
  });
}
