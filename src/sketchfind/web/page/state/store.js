// Holds the page's state, and decides which changes are a step of their own for the Back button.

/** @import { Search, State, View } from "./state.js" */
import { toast } from "../toast.js";
import { readAddress } from "./address.js";
import { Journal } from "./journal.js";
import { FIRST_VIEW, NO_SEARCH } from "./state.js";

/** Fires "restore" when a state has come from the history or the address. */
export class Store extends EventTarget {
  /** @type {State} */
  state = { ...NO_SEARCH, ...FIRST_VIEW };
  /** Counts searches and restorations, so that slow work can tell that it is no longer wanted. */
  turn = 0;
  /** @type {{parts: (keyof State)[], listener: (state: State) => void}[]} */
  #watchers = [];
  /** @type {string | null} */
  #run = null;
  #journal = new Journal(() => this.restore());

  /** @param {(keyof State)[]} parts @param {(state: State) => void} listener Called when one of them changes. */
  watch(parts, listener) {
    this.#watchers.push({ parts, listener });
  }

  /**
   * A new search. Consecutive changes with the same `run`, such as the strokes of one drawing, are one step.
   * @param {Partial<Search>} changes @param {string | null} run
   */
  search(changes, run = null) {
    const continues = run !== null && run === this.#run;
    this.#run = run;
    this.turn++;
    this.#change({ ...changes, ...FIRST_VIEW }, continues ? "replace" : "push");
  }

  /** The next change is a new step, whatever its run. */
  endRun() {
    this.#run = null;
  }

  /** Another look at the same search, within the same step. @param {Partial<View>} changes */
  look(changes) {
    this.#change(changes, "replace");
  }

  /** @param {string} picture @param {number} index */
  openPicture(picture, index) {
    this.endRun();
    this.#change({ picture, index, depth: this.state.depth + 1 }, "push");
  }

  /** Goes back to the grid's own entry, so that looking at ten pictures does not leave twenty steps. */
  closePicture() {
    this.#change({ picture: null, depth: 0 }, "replace", this.state.depth);
  }

  async restore() {
    this.endRun();
    const turn = ++this.turn;
    const stored = this.#journal.read();
    const { state, without } = stored ? { state: stored, without: [] } : await readAddress(location.hash);
    if (turn !== this.turn) return;
    if (without.length) toast(`This link comes without ${without.join(" and ")}.`);
    // The history gives back copies, and a part that only seems new would start a needless search.
    const changes = Object.entries(state).filter(
      ([part, value]) =>
        JSON.stringify(value) !== JSON.stringify(this.state[/** @type {keyof State} */ (part)]),
    );
    this.#change(Object.fromEntries(changes), "replace");
    this.dispatchEvent(new Event("restore"));
  }

  /** @param {Partial<State>} changes @param {"push" | "replace"} how */
  #change(changes, how, back = 0) {
    const [before, state] = [this.state, { ...this.state, ...changes }];
    this.state = state;
    for (const { parts, listener } of this.#watchers) {
      if (parts.some((part) => state[part] !== before[part])) listener(state);
    }
    this.#journal.write(this.state, how, back);
  }
}
