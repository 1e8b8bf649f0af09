// Adds examples to the search: pictures to come closer to, and pictures to move away from.

/** @import { Picture } from "../schema.js" */
/** @import { Example } from "../state/state.js" */
/** @import { Store } from "../state/store.js" */
/** @import { Box } from "../types.js" */
import { toBase64 } from "../base64.js";
import { contextOf, make } from "../dom.js";
import { status } from "../status.js";
import { toast } from "../toast.js";
import { ownName } from "../wording.js";

const SENT_AS_IT_IS = 2 ** 20;
const SHRUNK_SIDE = 1000;
const SHARE_OF_UPLOAD = 0.7; // Base64 adds a third

export class Examples {
  /** @param {Store} store */
  constructor(store) {
    this.store = store;
  }

  /** A hit that matched by a part stands for that part. @param {(Picture & {box?: Box | null})[]} pictures @param {Example["role"]} role */
  usePictures(pictures, role) {
    this.#add(
      pictures.map((picture) => ({ role, id: picture.id, box: picture.box, name: ownName(picture) })),
    );
  }

  /** @param {File} file */
  async useFile(file) {
    const sent = file.size > SENT_AS_IT_IS ? await shrunk(file).catch(() => file) : file;
    if (status && sent.size > SHARE_OF_UPLOAD * status.max_upload_bytes)
      return toast(`${file.name} is too large to be an example.`);
    const encoded = await toBase64(sent).catch(() => "");
    if (encoded) this.#add([{ role: "like", file: encoded, name: file.name }]);
    else toast(`${file.name} is empty or cannot be read.`);
  }

  /** A picture counts once, in the role that it was given last. @param {Example[]} added */
  #add(added) {
    const others = this.store.state.examples.filter(
      (old) => !added.some(({ id, file }) => id === old.id && file === old.file),
    );
    this.store.search({ examples: [...others, ...added] });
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
