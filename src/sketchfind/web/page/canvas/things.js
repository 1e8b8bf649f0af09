// Groups strokes into the things that were drawn, so that one tap can put a label around a whole house.

/** @import { Box, Drawing, Point, Stroke } from "./types.js" */
import { areaOf, boxAround, clipped, contains, distance, overlap, sizeOf, union } from "./boxes.js";
import { Probe } from "./visible.js";

const CELL = 12; // canvas units: strokes in neighbouring cells touch, since nobody closes a shape exactly
const MARGIN = 12; // around a thing, which also makes a lone line thick enough to tap
const BACKDROP_SPAN = 0.7; // of the canvas's width: a stroke this long is a horizon or a sky, and joins nothing
const LARGEST_HOLDER = 0.5; // of the canvas's area: what lies in anything larger is a thing of its own
const HELD = 0.8; // the share of a window that lies in its house
const MOST_THINGS = 200; // a traced photo has thousands of specks, and only the largest are compared

/** @type {WeakMap<Stroke[], Box[]>} */
const grouped = new WeakMap();

/** The boxes of the drawn things, the largest first. @param {Drawing} drawing */
export function thingsIn(drawing) {
  const things = grouped.get(drawing.strokes) ?? withTheirParts(touchingGroups(drawing), drawing);
  grouped.set(drawing.strokes, things);
  return things;
}

/** The smallest one there. @param {Drawing} drawing @param {Point} point */
export const thingAt = (drawing, point) => thingsIn(drawing).findLast((box) => contains(box, point));

/** The boxes of strokes that touch and are of one tool and colour. @param {Drawing} drawing */
function touchingGroups(drawing) {
  const { width, height, strokes } = drawing;
  const probe = new Probe(strokes, [0, 0, width, height]);
  /** @type {Box[]} */ const boxes = [];
  /** A union-find forest over the strokes' indices. @type {number[]} */ const parents = [];
  /** @type {Map<string, number>} */ const cells = new Map();
  const rootOf = (/** @type {number} */ index) => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]];
    return index;
  };
  strokes.forEach((stroke, index) => {
    if (stroke.tool !== "pen" && stroke.tool !== "paint") return;
    const points = along(stroke.points).filter((point) => probe.shows(point));
    if (!points.length) return;
    const isPaint = stroke.tool === "paint";
    boxes[index] = clipped(boxAround(points, isPaint ? stroke.width / 2 : MARGIN), drawing);
    parents[index] = index;
    if (!isPaint && isBackdrop(boxes[index], width)) return;
    const [cell, kind] = isPaint
      ? [Math.max(stroke.width / 2, CELL), stroke.colour + stroke.width]
      : [CELL, "pen"];
    for (const point of points) {
      const [x, y] = point.map((value) => Math.floor(value / cell));
      for (let near = 0; near < 9; near++) {
        const other = cells.get(`${kind} ${x - 1 + (near % 3)} ${y - 1 + Math.floor(near / 3)}`);
        if (other !== undefined) parents[rootOf(other)] = rootOf(index);
      }
      cells.set(`${kind} ${x} ${y}`, index);
    }
  });
  /** @type {Map<number, Box>} */
  const groups = new Map();
  boxes.forEach((box, index) => {
    groups.set(rootOf(index), union([box, groups.get(rootOf(index)) ?? null]) ?? box);
  });
  return [...groups.values()];
}

/** @param {Box} box @param {number} canvasWidth */
const isBackdrop = (box, canvasWidth) => sizeOf(box).width > BACKDROP_SPAN * canvasWidth;

/** Eyes join their face, and colour its outline. @param {Box[]} groups @param {Drawing} drawing */
function withTheirParts(groups, { width, height }) {
  /** @type {Box[]} */
  const things = [];
  for (const box of groups.sort((one, other) => areaOf(other) - areaOf(one)).slice(0, MOST_THINGS)) {
    const holds = (/** @type {Box} */ thing) =>
      !isBackdrop(thing, width) &&
      areaOf(thing) < LARGEST_HOLDER * width * height &&
      overlap(thing, box) > HELD * areaOf(box);
    const holder = things.findLastIndex(holds);
    if (holder < 0) things.push(box);
    else things[holder] = union([things[holder], box]) ?? box;
  }
  return things;
}

/** Points along a path, at most a cell apart, however few it has. @param {Point[]} path @returns {Point[]} */
export function along(path) {
  return path.flatMap((to, at) => {
    const from = path[Math.max(at - 1, 0)];
    const steps = Math.min(Math.ceil(distance(from, to) / CELL) || 1, 200); // a file may have points far off the canvas
    return Array.from({ length: steps }, (_, step) =>
      [0, 1].map((axis) => from[axis] + ((to[axis] - from[axis]) * (step + 1)) / steps),
    );
  });
}
