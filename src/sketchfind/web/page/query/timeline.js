// How many pictures each month has. Dragging across it, or its two handles, sets a range of dates.

/** @import { Store } from "../state/store.js" */
import { call } from "../api.js";
import { byId, clamp, make, onClick } from "../dom.js";
import { monthName, monthRange } from "../wording.js";
import { filtersOf } from "./compose.js";

const LEAST_DRAG = 4; // pixels; less is a click
const YEAR_LABEL_WIDTH = 44;
const LEAST_MONTH_WIDTH = 12; // where months are narrower, a click means the whole year

export class Timeline {
  #element = byId("timeline");
  #bars = byId("timeline-bars");
  #handles = [byId("timeline-from", HTMLInputElement), byId("timeline-to", HTMLInputElement)];
  /** One for each bar. @type {string[]} */
  #months = [];
  #fetchedFor = "";
  #listedByDate = false;
  #askedFor = false;
  /** Where a drag began. @type {number | null} */
  #startX = null;

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    store.watch(["range"], () => this.#reflect());
    onClick("show-timeline", () => {
      this.#askedFor = !this.#askedFor;
      this.#reflect();
    });
    const ends = () => this.#handles.map((handle) => handle.valueAsNumber);
    for (const handle of this.#handles) {
      handle.addEventListener("input", () => this.#mark(ends()));
      handle.addEventListener("change", () => this.#choose(ends()));
    }
    this.#followDrags();
    new ResizeObserver(() => this.#labelYears()).observe(this.#bars);
  }

  /** It shows above a list by date, and on request above a ranking. @param {boolean} listedByDate @param {number} revision */
  async update(listedByDate, revision) {
    this.#listedByDate = listedByDate;
    this.#reflect();
    const filter = filtersOf(this.store.state);
    const wanted = JSON.stringify([filter, revision]);
    if (wanted === this.#fetchedFor || this.#startX !== null) return;
    this.#fetchedFor = wanted;
    const found = await call("GET /api/timeline", { parameters: { filter } }).catch(() => []);
    if (wanted !== this.#fetchedFor) return;
    const counts = new Map(found.flatMap(({ month, count }) => (month ? [[month, count]] : [])));
    this.#months = axisOf([...counts.keys()]);
    const most = Math.max(...counts.values());
    const bars = this.#months.map((month) => {
      const bar = make("i");
      // By the root, so that one wedding does not flatten every other month.
      if (counts.has(month)) bar.style.height = `${10 + 90 * Math.sqrt((counts.get(month) ?? 0) / most)}%`;
      return bar;
    });
    this.#bars.replaceChildren(...bars);
    for (const handle of this.#handles) handle.max = String(this.#months.length - 1);
    this.#labelYears();
    this.#reflect();
  }

  #reflect() {
    const { range } = this.store.state;
    const months = this.#months;
    const isUseful = months.length > 1;
    this.#element.hidden = !isUseful || !(this.#listedByDate || this.#askedFor);
    byId("show-timeline").hidden = !isUseful || this.#listedByDate;
    byId("show-timeline").ariaPressed = String(this.#askedFor);
    if (!isUseful || this.#startX !== null) return;
    const [from, to] = range ?? [months[0], months[months.length - 1]];
    const ends = [
      months.filter((month) => month < from).length,
      months.findLastIndex((month) => month <= to),
    ];
    this.#handles.forEach((handle, index) => {
      handle.valueAsNumber = ends[index];
    });
    this.#mark(this.#handles.map((handle) => handle.valueAsNumber));
  }

  /** @param {number[]} ends Indexes of two bars, in any order. */
  #mark(ends) {
    const [first, last] = ends.toSorted((one, other) => one - other);
    const isAll = first === 0 && last === this.#months.length - 1;
    [...this.#bars.children].forEach((bar, index) => {
      bar.classList.toggle("chosen", !isAll && first <= index && index <= last);
    });
    this.#handles.forEach((handle, index) => {
      handle.valueAsNumber = ends[index];
      handle.ariaValueText = monthName(this.#months[ends[index]]);
    });
    this.#element.style.setProperty("--months", String(this.#months.length));
    /** @type {[string, string]} */
    const range = [this.#months[first], this.#months[last]];
    byId("timeline-reading").textContent = monthRange(range);
    return isAll ? null : range;
  }

  /** @param {number[]} ends */
  #choose(ends) {
    this.store.search({ range: this.#mark(ends) }, "range");
  }

  #followDrags() {
    const bars = this.#bars;
    /** @param {number} x */
    const indexAt = (x) => {
      const { left, width } = bars.getBoundingClientRect();
      return clamp(Math.floor(((x - left) / width) * this.#months.length), 0, this.#months.length - 1);
    };
    /** @param {number} x */
    const endsAt = (x) => {
      const startX = this.#startX ?? x;
      const isDrag = Math.abs(x - startX) >= LEAST_DRAG;
      if (isDrag || bars.clientWidth / this.#months.length >= LEAST_MONTH_WIDTH) {
        return [indexAt(Math.min(x, startX)), indexAt(Math.max(x, startX))];
      }
      const inYear = (/** @type {string} */ month) => yearOf(month) === yearOf(this.#months[indexAt(x)]);
      return [this.#months.findIndex(inYear), this.#months.findLastIndex(inYear)];
    };
    bars.addEventListener("pointerdown", ({ button, pointerId, clientX }) => {
      if (button !== 0) return;
      bars.setPointerCapture(pointerId);
      this.#startX = clientX;
    });
    bars.addEventListener(
      "pointermove",
      ({ clientX }) => this.#startX !== null && this.#mark(endsAt(clientX)),
    );
    bars.addEventListener("pointerup", ({ clientX }) => {
      if (this.#startX === null) return;
      this.store.endRun();
      this.#choose(endsAt(clientX));
    });
    bars.addEventListener("lostpointercapture", () => {
      this.#startX = null;
      this.#reflect();
    });
  }

  /** As many as there is room for. */
  #labelYears() {
    const width = this.#bars.clientWidth;
    const labels = [];
    let free = 0;
    for (const [index, month] of this.#months.entries()) {
      const left = (index / this.#months.length) * width;
      const beginsYear = !index || yearOf(month) !== yearOf(this.#months[index - 1]);
      if (!beginsYear || left < free || left > width - YEAR_LABEL_WIDTH / 2) continue;
      const label = make("span", {}, yearOf(month));
      label.style.left = `${left}px`;
      labels.push(label);
      free = left + YEAR_LABEL_WIDTH;
    }
    byId("timeline-years").replaceChildren(...labels);
  }
}

/** @param {string} month */
const yearOf = (month) => month.slice(0, 4);

/** Years without pictures are left out, or one scan from 1950 would squeeze all the rest. @param {string[]} months In order. */
function axisOf(months) {
  const years = [...new Set(months.map(yearOf))];
  return years
    .flatMap((year) =>
      Array.from({ length: 12 }, (_, index) => `${year}-${String(index + 1).padStart(2, "0")}`),
    )
    .filter((month) => months[0] <= month && month <= months[months.length - 1]);
}
