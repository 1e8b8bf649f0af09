// Where each tile and each month's heading stands in the grid. It needs only their numbers, not the hits.

/** @import { Listing } from "./listing.js" */
import { clamp } from "../dom.js";
import { monthName } from "../wording.js";

export const GAP = 6;
const HEADING_HEIGHT = 40;

/** @typedef {{month?: string | null, start: number, end: number, top: number}} Section `top` is that of its first row. */

export class Layout {
  /** @type {Section[]} */
  sections = [];
  height = 0;

  /** @param {Listing | null} listing @param {number} width @param {number} tileWidth Roughly. @param {number} aspect */
  constructor(listing, width, tileWidth, aspect) {
    this.columns = Math.max(1, Math.round(width / tileWidth));
    this.columnWidth = (width + GAP) / this.columns;
    this.rowHeight = Math.round((this.columnWidth - GAP) / aspect) + GAP;
    this.size = listing?.size ?? 0;
    const months = listing?.answer.months ?? [];
    let index = 0;
    for (const { month, count } of months.length
      ? months
      : [{ month: undefined, count: listing?.length ?? 0 }]) {
      const [start, end] = [index, index + count].map((each) => listing?.positionOf(each) ?? 0);
      const top = this.height + (months.length ? HEADING_HEIGHT : 0);
      this.sections.push({ month, start, end, top });
      this.height = top + Math.ceil((end - start) / this.columns) * this.rowHeight;
      index += count;
    }
  }

  /** @param {number} position */
  placeOf(position) {
    const { start, top } = this.sectionOf(position);
    const [row, column] = [Math.floor((position - start) / this.columns), (position - start) % this.columns];
    return { left: column * this.columnWidth, top: top + row * this.rowHeight, column };
  }

  /** @param {number} position */
  sectionOf(position) {
    return this.sections.findLast(({ start }) => start <= position) ?? this.sections[0];
  }

  /** The tile in this column of the row at height `y`, or the nearest that the row has. @param {number} y */
  positionAt(y, column = 0) {
    const { start, end, top } =
      this.sections.findLast(({ top }) => top - HEADING_HEIGHT <= y) ?? this.sections[0];
    const lastRow = Math.ceil((end - start) / this.columns) - 1;
    const row = clamp(Math.floor((y - top) / this.rowHeight), 0, lastRow);
    return clamp(start + row * this.columns + column, 0, end - 1);
  }

  /** The tile so many rows below, or above, in the same column. @param {number} position @param {number} rows */
  below(position, rows) {
    const { column } = this.placeOf(position);
    let reached = position;
    for (let step = 0; step < Math.abs(rows); step++) {
      const rowStart = reached - this.placeOf(reached).column;
      const next = rows < 0 ? rowStart - 1 : Math.min(rowStart + this.columns, this.sectionOf(reached).end);
      if (next >= 0 && next < this.size) reached = this.positionAt(this.placeOf(next).top, column);
    }
    return reached;
  }
}

/** @param {Section} section */
export const titleOf = ({ month }) => (month === undefined ? "" : month ? monthName(month) : "No date");
