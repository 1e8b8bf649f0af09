// A state as the fragment of the page's address, for bookmarks and links. Browsers send no fragment to a server.

/** @import { Box } from "../types.js" */
/** @import { Example, State } from "./state.js" */
import { fromBase64, toBase64 } from "../base64.js";
import { DEFAULT_METHOD, FIRST_VIEW, isDrawnOn, NO_SEARCH } from "./state.js";

// Characters. That holds some 30,000 points, and is well within what browsers keep of an address.
const LONGEST_SKETCH = 200_000;
const ROLES = /** @type {const} */ (["like", "unlike"]);

/** @type {WeakMap<object, Promise<string>>} */
const packedDrawings = new WeakMap();

/** What an address cannot hold is named under `without`. @param {State} state */
export async function addressOf({
  drawing,
  words,
  filter,
  terms,
  range,
  examples,
  method,
  options,
  picture,
}) {
  if (drawing && !packedDrawings.has(drawing)) packedDrawings.set(drawing, packed(drawing));
  const sketch = (drawing && isDrawnOn(drawing) && (await packedDrawings.get(drawing))) || "";
  const pairs = [
    ["picture", picture ?? ""],
    ["words", words],
    ["filter", filter],
    ...terms.flatMap((term) => [
      ["only", term.filter],
      ["label", term.label],
    ]),
    ["months", range?.join("..") ?? ""],
    ...examples.map(({ role, id, box, name }) =>
      id ? [role, [id, ...(box ?? [])].join("_")] : ["without", `the example ${name}`],
    ),
    ["method", method === DEFAULT_METHOD ? "" : method],
    ["options", Object.keys(options).length ? JSON.stringify(options) : ""],
    sketch.length > LONGEST_SKETCH ? ["without", "its very large drawing"] : ["sketch", sketch],
  ];
  const address = new URL(location.href);
  address.hash = String(new URLSearchParams(pairs.filter(([, value]) => value)));
  return address.href;
}

/**
 * Whatever is damaged is left out, and named in `without`.
 * @param {string} fragment @returns {Promise<{state: State, without: string[]}>}
 */
export async function readAddress(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const without = fields.getAll("without");
  /** @param {string} name @param {string} what @param {(text: string) => Promise<any>} read */
  const structured = async (name, what, read) => {
    const text = fields.get(name);
    const value = text && (await read(text).catch(() => null));
    if (value && typeof value === "object") return value;
    if (text) without.push(what);
    return null;
  };
  const months = fields.get("months")?.match(/^(\d{4}-\d\d)\.\.(\d{4}-\d\d)$/);
  const labels = fields.getAll("label");
  /** @type {State} */
  const state = {
    ...NO_SEARCH,
    ...FIRST_VIEW,
    drawing: await structured("sketch", "its drawing", unpacked),
    words: fields.get("words") ?? "",
    filter: fields.get("filter") ?? "",
    terms: fields.getAll("only").map((filter, index) => ({ filter, label: labels[index] ?? filter })),
    range: months ? [months[1], months[2]] : null,
    examples: ROLES.flatMap((role) => fields.getAll(role).map((text) => exampleOf(role, text))),
    method: fields.get("method") ?? DEFAULT_METHOD,
    options: (await structured("options", "its options", async (text) => JSON.parse(text))) ?? {},
    picture: fields.get("picture"),
  };
  return { state, without };
}

/** @param {Example["role"]} role @param {string} text An id, perhaps with a box's edges. @returns {Example} */
function exampleOf(role, text) {
  const [id, ...edges] = text.split("_");
  return { role, id, box: edges.length ? /** @type {Box} */ (edges.map(Number)) : null, name: "" };
}

/** Compressed JSON, in Base64's alphabet for addresses. @param {object} value */
async function packed(value) {
  const stream = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream("deflate"));
  const text = await toBase64(await new Response(stream).blob());
  return text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
async function unpacked(text) {
  const bytes = fromBase64(text.slice(0, LONGEST_SKETCH).replaceAll("-", "+").replaceAll("_", "/"));
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
