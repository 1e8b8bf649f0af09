// Finds the rings that people draw around what matters, by the same rule as the server's ink/rings.py.

/** @import { Point, Stroke } from "./types.js" */
import { distance } from "./boxes.js";

const MAX_PIECES = 4;
const WIDEST_GAP = 0.3;

/** The ring that a stroke closes, alone or with those just before it. @param {Stroke[]} strokes @param {number} index */
export function ringClosedBy(strokes, index) {
  const { tool, width, points } = strokes[index];
  if (tool !== "focus") return null;
  let ring = points;
  for (const earlier of strokes.slice(Math.max(0, index + 1 - MAX_PIECES), index).reverse()) {
    if (earlier.tool !== "focus" || isClosed(ring)) break;
    const joints = bothWays(earlier.points).flatMap((first) =>
      bothWays(ring).map((second) => [first, second]),
    );
    const gaps = joints.map(([first, second]) => distance(first[first.length - 1], second[0]));
    if (Math.min(...gaps) > width) break;
    ring = joints[gaps.indexOf(Math.min(...gaps))].flat();
  }
  return isClosed(ring) ? ring : null;
}

/** @param {Point[]} path */
const bothWays = (path) => [path, path.toReversed()];

/** @param {Point[]} path */
function isClosed(path) {
  const length = path.slice(1).reduce((sum, point, before) => sum + distance(point, path[before]), 0);
  return distance(path[0], path[path.length - 1]) < WIDEST_GAP * length;
}
