// The words above the grid, and in its place when there is nothing to show.

/** @import { Store } from "../state/store.js" */
/** @import { Listing } from "./listing.js" */
import { byId, make, setText } from "../dom.js";
import { filtersOf, showsShortlist } from "../query/compose.js";
import { may, status } from "../status.js";
import { counted, number, sentence } from "../wording.js";

/** @typedef {{label: string, run: () => void}} Remedy */

const PLAIN_WORDS = /^[\p{L}\p{M}\p{N}\s']+$/u;

/** @param {Listing} listing @param {Store} store */
export function summarise({ length, answer }, store) {
  const { ranked, nothing_fits, total, passing, unanalysed } = answer;
  const isFiltered = filtersOf(store.state).length > 0 || store.state.range !== null;
  const unranked = showsShortlist(store.state) ? "Kept" : isFiltered ? "Filtered" : everything();
  setText("heading", !ranked ? unranked : nothing_fits ? "Nothing fits well" : "Best matches");
  setText("count", ranked && length ? `among ${number(total)}` : counted(total, "picture"));
  const notes = [
    ...(nothing_fits && length ? ["these are the closest, but the picture may not be here"] : []),
    ...answer.notes,
  ];
  setText("notes", notes.map(sentence).join(" "));
  if (length) byId("nothing").hidden = true;
  else if (status?.pictures === 0) showEmptyLibrary();
  else if (isFiltered && !passing)
    showNothing("No picture matches", "Nothing passes this filter.", remedies(store));
  else if (unanalysed) {
    const which = counted(unanalysed, "picture") + (isFiltered ? " that this filter lets through" : "");
    showNothing("Not analysed yet", `${which} must be analysed first.`);
  } else showNothing("No picture matches", "Try another example, or another method.");
}

/** @param {string} message */
export function summariseFailure(message) {
  setText("heading", "No results");
  setText("count", "");
  setText("notes", "");
  if (status?.pictures === 0) showEmptyLibrary();
  else showNothing("This search cannot run", sentence(message));
}

const everything = () => (status?.read_only ? "All pictures" : "Your pictures");

/** People type "dog" into the filter, which knows only what is written about a picture. @param {Store} store */
function remedies(store) {
  const { filter, words } = store.state;
  const asWords = {
    label: `Look for “${filter.trim()}” in the pictures`,
    run: () => store.search({ filter: "", words: `${words} ${filter}`.trim() }),
  };
  const clear = {
    label: "Clear the filter",
    run: () => store.search({ filter: "", terms: [], range: null }),
  };
  return PLAIN_WORDS.test(filter.trim()) ? [asWords, clear] : [clear];
}

function showEmptyLibrary() {
  const add = { label: "Add a folder", run: () => byId("show-library").click() };
  if (status?.progress) {
    showNothing("Looking for your pictures", "They appear here as they are read. You can start drawing.");
  } else if (may("manage")) showNothing("No pictures yet", "Choose a folder that holds some.", [add]);
  else showNothing("No pictures yet", "This collection is empty.");
}

/** @param {string} title @param {string} advice @param {Remedy[]} offered */
function showNothing(title, advice, offered = []) {
  setText("nothing-title", title);
  setText("nothing-advice", advice);
  const buttons = offered.map(({ label, run }, index) =>
    make("button", { className: index ? "" : "primary", onclick: run }, label),
  );
  byId("remedies").replaceChildren(...buttons);
  byId("nothing").hidden = false;
}
