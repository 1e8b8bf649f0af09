// The example of "more like this": an indexed picture or any file, shown as a chip.

/** @import { Hit } from "../types.js" */
import { MAX_UPLOAD_BYTES, pictureUrl } from "../api.js";
import { byId, contextOf, make, onClick, setText } from "../dom.js";
import { toast } from "../toast.js";
import { nameOf } from "../wording.js";

const SENT_AS_IT_IS = 2 ** 20;
const SHRUNK_SIDE = 1000;
const MAX_BYTES = MAX_UPLOAD_BYTES * 0.7; // base64 adds a third

export class Example extends EventTarget {
  /** Its part of a query. @type {{like: string} | {like_file: string} | null} */
  fields = null;
  #picture = byId("example-picture", HTMLImageElement);

  constructor() {
    super();
    onClick("remove-example", () => this.#become(null, "", "favicon.svg"));
    // The browser cannot show every kind of file that the server reads.
    for (const type of ["load", "error"]) {
      this.#picture.addEventListener(type, () => this.#picture.toggleAttribute("hidden", type === "error"));
    }
  }

  /** @param {Hit} hit */
  useHit(hit) {
    this.#become(
      { like: hit.id },
      hit.path || hit.title ? nameOf(hit) : "this",
      pictureUrl(hit, "thumbnail"),
    );
  }

  /** @param {File} file */
  async useFile(file) {
    const sent = file.size > SENT_AS_IT_IS ? await shrunk(file).catch(() => file) : file;
    if (sent.size > MAX_BYTES) return toast(`${file.name} is too large to be an example.`);
    const encoded = await base64(sent).catch(() => "");
    if (encoded) this.#become({ like_file: encoded }, file.name, URL.createObjectURL(sent));
    else toast(`${file.name} is empty or cannot be read.`);
  }

  /** @param {Example["fields"]} fields @param {string} name @param {string} preview */
  #become(fields, name, preview) {
    this.fields = fields;
    URL.revokeObjectURL(this.#picture.src);
    this.#picture.src = preview;
    setText("example-name", `Like ${name}`);
    byId("example").hidden = !fields;
    this.dispatchEvent(new Event("change"));
  }
}

/** The file travels again with every stroke, so a large one is worth shrinking. @param {File} file @returns {Promise<Blob>} */
async function shrunk(file) {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, SHRUNK_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const context = contextOf(make("canvas", { width, height }));
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, width, height);
  return new Promise((resolve) => context.canvas.toBlob((blob) => resolve(blob ?? file), "image/jpeg", 0.92));
}

/** @param {Blob} blob @returns {Promise<string>} */
function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}
