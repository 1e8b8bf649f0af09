// "Why this one?": lays the sketch and its labels over the picture, coloured by how well they match.

/** @import { Drawing } from "../canvas/types.js" */
/** @import { Explanation, Hit } from "../schema.js" */
/** @import { Query } from "../types.js" */
import * as api from "../api.js";
import { place } from "../canvas/boxes.js";
import { isBlank } from "../canvas/visible.js";
import { byId, contextOf, make, setText } from "../dom.js";
import { sentence } from "../wording.js";
import { colourOf, spotOf, viewOf } from "./why-parts.js";

const boxes = byId("overlay").appendChild(make("div", { id: "why-boxes" }));
const spots = make("div", { id: "why-spots" });
byId("overlay").prepend(spots);
const rows = make("ul", { id: "why-parts" });
byId("why-details").prepend(rows);

let turn = 0;
/** The layers that were switched off stay off from one picture to the next. @type {Set<string>} */
const switchedOff = new Set();

export function hideExplanation() {
  turn++;
  byId("explanation").hidden = byId("overlay").hidden = true;
}

/** @param {Hit} hit @param {Query} query */
export async function showExplanation(hit, query) {
  hideExplanation();
  const mine = turn;
  byId("explanation").hidden = false;
  setText("why-text", "Comparing…");
  const found = await api.explain(hit, query).catch(api.asProblem);
  if (mine !== turn) return;
  byId("why-details").hidden = found instanceof api.Problem;
  if (found instanceof api.Problem) return setText("why-text", sentence(found.message));
  const sketch = /** @type {Drawing} */ (query.sketch);
  const hasStrokes = !isBlank({ ...sketch, labels: [] });
  const hasAreas = hasStrokes && found.match.flat().some((fit) => fit !== null);
  const labelsFirst = found.parts.toSorted((one, other) => Number(!one.text) - Number(!other.text));
  const parts = labelsFirst.map((part) => viewOf(part, sketch));
  const words = [
    hasStrokes && "Your sketch, where it fits this picture best.",
    parts.length && "Dashed boxes show where you put things, and solid ones where they were found.",
  ];
  setText("why-text", words.filter(Boolean).join(" "));
  boxes.replaceChildren(...parts.flatMap((part) => part.boxes));
  spots.replaceChildren(...found.parts.filter(({ text }) => text).map(spotOf));
  place(spots, hit.box ?? [0, 0, 1, 1], { width: 1, height: 1 }, "part-");
  spots.style.setProperty("--picture", `url("${new URL(api.pictureUrl(hit, "large"), document.baseURI)}")`);
  rows.replaceChildren(...parts.map((part) => part.row));
  boxes.hidden = false;
  if (hasAreas) paintAreas(found.match);
  byId("why-areas").hidden = !hasAreas;
  byId("why-layers").replaceChildren(
    ...layer("why-lines", "Sketch", hasStrokes ? found.lines : null),
    ...(hasAreas ? [switchFor("why-areas", "Areas")] : []),
    ...(parts.length && hasStrokes ? [switchFor("why-boxes", "Boxes")] : []),
    ...layer("why-edges", `Edges at β = ${found.beta}`, found.edges),
    ...layer("why-partitions", "Partitions", found.partitions),
  );
  const maps = (found.small_maps ?? []).map((src, index) => {
    const caption = index ? "The picture's small map" : "The sketch's small map";
    return make("figure", {}, make("img", { src, alt: "" }), make("figcaption", {}, caption));
  });
  byId("small-maps").replaceChildren(...maps);
  byId("overlay").hidden = false;
}

/** The images are black, so each masks a colour. @param {string} id @param {string} label @param {string | null} image */
function layer(id, label, image) {
  byId(id).hidden = !image;
  if (!image) return [];
  byId(id).style.maskImage = `url("${image}")`;
  return [switchFor(id, label)];
}

/** @param {string} id @param {string} label */
function switchFor(id, label) {
  const box = make("input", { type: "checkbox", checked: !switchedOff.has(id) });
  byId(id).hidden = !box.checked;
  box.addEventListener("change", () => {
    byId(id).hidden = !box.checked;
    if (box.checked) switchedOff.delete(id);
    else switchedOff.add(id);
  });
  return make("label", { className: "pill" }, box, label);
}

/** @param {Explanation["match"]} match */
function paintAreas(match) {
  const canvas = byId("why-areas", HTMLCanvasElement);
  [canvas.width, canvas.height] = [match[0].length, match.length];
  const image = new ImageData(canvas.width, canvas.height);
  match.flat().forEach((fit, index) => {
    if (fit !== null) image.data.set([...colourOf(fit), 255], 4 * index);
  });
  contextOf(canvas).putImageData(image, 0, 0);
}
