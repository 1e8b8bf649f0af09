// The words above the grid, and in its place when there is nothing to show.

/** @import { Status } from "../schema.js" */
/** @import { Listing } from "./listing.js" */
import { byId, setText } from "../dom.js";
import { isRanked } from "../query/compose.js";
import { EVERYTHING } from "../query/filters.js";
import { counted, number, sentence } from "../wording.js";

/** @param {Listing} listing @param {string} remark @param {Status | null} status */
export function summarise({ query, length, notes, coverage }, remark, status) {
  const filtered = Boolean(query.filter) && query.filter !== EVERYTHING;
  const share =
    coverage > 0 && coverage < 1 ? `${Math.floor(coverage * 100)}% of the pictures are fully indexed.` : "";
  const ranked = isRanked(query);
  const usual = ranked ? "The closest come first." : "Draw, describe or filter, and the closest come first.";
  setText(
    "heading",
    ranked ? "Best matches" : filtered ? "Filtered" : status?.read_only ? "All pictures" : "Your pictures",
  );
  setText("count", ranked && length ? `among ${number(length)}` : counted(length, "picture"));
  setText(
    "notes",
    [remark, share, ...notes.map(sentence)].filter(Boolean).join(" ") || (length ? usual : ""),
  );
  if (length) byId("nothing").hidden = true;
  else if (status?.pictures === 0) showEmptyLibrary(status);
  else if (filtered)
    showNothing("No picture matches", "Nothing passes this filter. Try fewer or other words.", true);
  else showNothing("No picture matches", "Try another example, or another method.");
}

/** @param {string} message @param {Status | null} status */
export function summariseFailure(message, status) {
  setText("heading", "No results");
  setText("count", "");
  setText("notes", "");
  if (status?.pictures === 0) showEmptyLibrary(status);
  else showNothing("This search cannot run", sentence(message));
}

/** @param {Status} status */
function showEmptyLibrary({ progress, read_only }) {
  const advice = read_only
    ? "This collection is empty."
    : "Add a folder by running: sketchfind index ~/Pictures";
  if (progress)
    showNothing("Looking for your pictures", "They appear here as they are read. You can start drawing.");
  else showNothing("No pictures yet", advice);
}

/** @param {string} title @param {string} advice */
function showNothing(title, advice, filtered = false) {
  setText("nothing-title", title);
  setText("nothing-advice", advice);
  byId("clear-filter").hidden = !filtered;
  byId("nothing").hidden = false;
}
