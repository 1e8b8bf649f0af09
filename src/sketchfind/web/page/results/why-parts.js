// "Why this one?" for each label and each drawn part: where it was put, where it was found, and how well.

/** @import { Box, Drawing } from "../canvas/types.js" */
/** @import { PartMatch } from "../schema.js" */
import { centreOf, mapped, place, sizeOf } from "../canvas/boxes.js";
import { make } from "../dom.js";

const POOR = [255, 122, 26]; // orange to turquoise, which colour-blind eyes tell apart too
const GOOD = [0, 224, 198];
const GRADES = ["Weak match", "Fair match", "Good match"];
const NOTICEABLE = 0.07; // of the frame: a smaller shift is the same place
const FRAME = { width: 1, height: 1 };
const SVG = "http://www.w3.org/2000/svg";

/** Red, green and blue. @param {number} match From 0 to 1. */
export const colourOf = (match) =>
  POOR.map((poor, channel) => Math.round(poor + (GOOD[channel] - poor) * match));

/** The boxes for the picture, and a row to explain them. @param {PartMatch} part @param {Drawing} sketch */
export function viewOf({ text, drawn, found, match }, sketch) {
  const before = make("div", { className: "label drawn" });
  const after = make("div", { className: `label found ${text ? "named" : ""}` });
  place(before, drawn, FRAME);
  place(after, drawn, FRAME, "drawn-");
  place(after, found, FRAME);
  if (text) after.append(make("span", { className: "name" }, make("bdi", {}, text)));
  const grade = GRADES[Math.min(Math.floor(match * GRADES.length), GRADES.length - 1)];
  const name = text ? make("strong", {}, make("bdi", {}, text)) : cutOut(sketch, drawn);
  const words = make("small", {}, `${grade}, ${direction(drawn, found)}`);
  const row = make("li", {}, make("div", {}, name, words), make("i"));
  row.style.setProperty("--match", `${Math.max(100 * match, 6)}%`); // a sliver still shows the colour
  for (const each of [after, row]) each.style.setProperty("--tint", `rgb(${colourOf(match).join(" ")})`);
  for (const type of ["pointerenter", "pointerleave"]) {
    row.addEventListener(type, () => {
      for (const box of [before, after]) box.classList.toggle("chosen", type === "pointerenter");
    });
  }
  return { boxes: [before, after], row };
}

/** Shows the picture undimmed where a label was found. @param {PartMatch} part */
export function spotOf({ found }) {
  const spot = make("div", { className: "label" });
  place(spot, found, FRAME);
  return spot;
}

/** @param {Box} drawn @param {Box} found */
function direction(drawn, found) {
  const [dx, dy] = [0, 1].map((axis) => centreOf(found)[axis] - centreOf(drawn)[axis]);
  const ways = [
    Math.abs(dy) > NOTICEABLE && (dy < 0 ? "higher up" : "lower down"),
    Math.abs(dx) > NOTICEABLE && (dx < 0 ? "further left" : "further right"),
  ];
  return ways.filter(Boolean).join(" and ") || "where you put it";
}

/** A small picture of the lines in one part of the sketch. @param {Drawing} sketch @param {Box} part */
function cutOut({ width, height, strokes }, part) {
  const box = mapped(part, (side, at) => side * (at % 2 ? height : width));
  const [picture, frame] = [0, 1].map(() => document.createElementNS(SVG, "svg"));
  const view = { x: box[0], y: box[1], ...sizeOf(box) };
  for (const svg of [picture, frame]) svg.setAttribute("viewBox", Object.values(view).join(" "));
  for (const [name, value] of Object.entries(view)) frame.setAttribute(name, String(value)); // which clips
  for (const { tool, width, points } of strokes.filter(({ tool }) => tool === "pen" || tool === "eraser")) {
    const path = frame.appendChild(document.createElementNS(SVG, "path"));
    path.setAttribute("d", `M${points.map(([x, y]) => `${x} ${y}`).join("L")}`);
    if (tool === "eraser")
      Object.assign(path.style, { stroke: "var(--panel)", strokeWidth: width, vectorEffect: "none" });
  }
  picture.append(frame);
  return Object.assign(picture, { role: "img", ariaLabel: "A drawn part" });
}
