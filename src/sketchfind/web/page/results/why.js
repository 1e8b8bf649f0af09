// "Why this one?": lays the sketch over the picture, and colours the areas by how well they match.

/** @import { Explanation, Hit, Query } from "../types.js" */
import * as api from "../api.js";
import { byId, contextOf, make, setText } from "../dom.js";
import { sentence } from "../wording.js";

const POOR = [255, 122, 26]; // orange to turquoise, which colour-blind eyes tell apart too
const GOOD = [0, 224, 198];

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
  setText("why-text", "Your sketch, where it fits this picture best.");
  paintAreas(found.match);
  byId("why-layers").replaceChildren(
    ...layer("why-lines", "Sketch", found.lines),
    switchFor("why-areas", "Areas"),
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
    if (fit !== null)
      image.data.set([...POOR.map((poor, channel) => poor + (GOOD[channel] - poor) * fit), 255], 4 * index);
  });
  contextOf(canvas).putImageData(image, 0, 0);
}
