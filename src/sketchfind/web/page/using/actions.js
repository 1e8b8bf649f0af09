// Takes pictures out of the page: downloads, the clipboard and the file manager. Each says how it went.

/** @import { Picture } from "../schema.js" */
import { asProblem, call, check, originalUrl, pictureUrl } from "../api.js";
import { contextOf, make } from "../dom.js";
import { toast } from "../toast.js";
import { counted, sentence } from "../wording.js";

/** Browsers have no clipboard for a page that comes over plain http from another machine. */
export const hasClipboard = Boolean(navigator.clipboard);

/** One picture as its own file, and several as a ZIP. @param {Picture[]} pictures */
export async function download(pictures) {
  // The server is asked first, because a browser tells the page nothing of a download that fails.
  try {
    const href = pictures.length > 1 ? await archiveOf(pictures) : await check(originalUrl(pictures[0]));
    make("a", { href, download: "" }).click();
  } catch (error) {
    report("Nothing was downloaded", error);
  }
}

/** @param {Picture[]} pictures */
async function archiveOf(pictures) {
  const { url, offline } = await call("POST /api/archives", { body: { ids: pictures.map(({ id }) => id) } });
  if (offline) toast(`The download leaves out ${counted(offline, "offline picture")}.`);
  return url;
}

/** @param {Picture} picture */
export async function reveal({ id, path }) {
  await call("POST /api/pictures/{id}/reveal", { parameters: { id }, body: { path } }).catch((error) =>
    report("The file cannot be shown", error),
  );
}

/** @param {Picture} picture */
export function copyPicture(picture) {
  // Safari allows it only within the click, hence a promise in the item.
  return copy("the picture", navigator.clipboard.write([new ClipboardItem({ "image/png": pngOf(picture) })]));
}

/** @param {Picture[]} pictures */
export function copyPaths(pictures) {
  const paths = [...new Set(pictures.map(({ path }) => path))];
  const what = paths.length > 1 ? counted(paths.length, "path") : "the path";
  return copy(what, navigator.clipboard.writeText(paths.join("\n")));
}

/** An address that opens this picture and no search. It lasts, since an id is made from the content. @param {Picture} picture */
export const linkTo = ({ id }) => new URL(`#${new URLSearchParams({ picture: id })}`, location.href).href;

/** @param {Picture} picture */
export const copyLink = (picture) => copy("the link", navigator.clipboard.writeText(linkTo(picture)));

/** @param {string} what @param {Promise<void>} writing */
const copy = (what, writing) =>
  writing.then(
    () => toast(`Copied ${what}.`),
    () => toast(`The browser could not copy ${what}.`),
  );

/** PNG is the one kind that every browser's clipboard takes. @param {Picture} picture @returns {Promise<Blob>} */
async function pngOf({ id }) {
  const image = make("img", { src: pictureUrl({ id }, "large") });
  await image.decode();
  const context = contextOf(make("canvas", { width: image.naturalWidth, height: image.naturalHeight }));
  context.drawImage(image, 0, 0);
  return new Promise((resolve, reject) => context.canvas.toBlob((blob) => (blob ? resolve(blob) : reject())));
}

/** @param {string} outcome @param {unknown} error */
export const report = (outcome, error) => toast(sentence(`${outcome}: ${asProblem(error).message}`));
