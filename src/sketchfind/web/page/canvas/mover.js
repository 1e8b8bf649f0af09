// The move tool: drag to move, and drag a corner or pinch to scale.

/** @import { Drawing, Point } from "./types.js" */
import { byId } from "../dom.js";
import { centreOf, distance } from "./boxes.js";
import { boundsOf, moved } from "./geometry.js";

/** One gesture, from the first finger down to the last one up. */
export class Move {
  /** @type {Map<number, {from: Point, to: Point}>} */
  fingers = new Map();

  /** @param {Drawing} drawing @param {boolean} byCorner */
  constructor(drawing, byCorner) {
    this.start = this.result = drawing;
    this.byCorner = byCorner;
  }

  /** @param {number} id @param {Point} point */
  press(id, point) {
    this.fingers.set(id, { from: point, to: point });
    this.#startAnew();
  }

  /** @param {number} id */
  lift(id) {
    this.fingers.delete(id);
    this.#startAnew();
  }

  /** @param {number} id @param {Point} point */
  drag(id, point) {
    const [finger, box] = [this.fingers.get(id), boundsOf(this.start)];
    if (!finger || !box) return;
    finger.to = point;
    const [first, second = first] = this.fingers.values();
    const centre = centreOf(box);
    if (this.byCorner) {
      this.result = moved(this.start, 0, 0, span(first.to, centre) / span(first.from, centre));
    } else {
      const [dx, dy] = [0, 1].map(
        (axis) => (first.to[axis] - first.from[axis] + second.to[axis] - second.from[axis]) / 2,
      );
      this.result = moved(this.start, dx, dy, span(first.to, second.to) / span(first.from, second.from));
    }
  }

  #startAnew() {
    this.start = this.result;
    for (const finger of this.fingers.values()) finger.from = finger.to;
  }
}

/** At least 1, so that it can divide. @param {Point} one @param {Point} other */
const span = (one, other) => Math.max(1, distance(one, other));

/** Frames the drawing, within the canvas so that the corners stay in reach. @param {Drawing | null} drawing */
export function showSelection(drawing) {
  const [selection, box] = [byId("selection"), drawing && boundsOf(drawing)];
  selection.hidden = !box;
  if (!drawing || !box) return;
  const margins = [
    box[1] / drawing.height,
    1 - box[2] / drawing.width,
    1 - box[3] / drawing.height,
    box[0] / drawing.width,
  ];
  selection.style.inset = margins.map((share) => `max(10px, ${100 * share}%)`).join(" ");
}
