// Turns the page's state into the body of a search.

/** @import { Drawing } from "../canvas/types.js" */
/** @import { Example, Search } from "../state/state.js" */
/** @import { Query } from "../types.js" */
import { asStrokeJson } from "../canvas/geometry.js";
import { isBlank } from "../canvas/visible.js";

export const SHORTLIST = { label: "Shortlist", filter: "is:shortlisted" };

/** @param {Search} search @param {Drawing} drawing @param {Query["method"]} method @returns {Query} */
export function compose(search, drawing, method) {
  const { words, range, examples } = search;
  return {
    ...(isBlank(drawing) ? {} : { sketch: asStrokeJson(drawing) }),
    text: words.trim(),
    filter: [...filtersOf(search), ...(range ? [`date:${range.join("..")}`] : [])],
    like: picturesAs(examples, "like"),
    unlike: picturesAs(examples, "unlike"),
    like_file: examples.flatMap(({ file }) => file ?? []),
    method,
    lenient: true,
    fold: true,
    per_clip: 0,
    stack_limit: 0, // a stack's members are fetched when it is opened
    stack: !showsShortlist(search), // each of those was chosen by hand
  };
}

/** All but the timeline's range. The box's text is untrimmed, since an error's position counts from its start. @param {Search} search */
export const filtersOf = ({ filter, terms }) =>
  [filter, ...terms.map((term) => term.filter)].filter((each) => each.trim());

/** @param {Search} search */
export const showsShortlist = ({ terms }) => terms.some(({ filter }) => filter === SHORTLIST.filter);

/** @param {Example[]} examples @param {Example["role"]} wanted */
const picturesAs = (examples, wanted) =>
  examples.flatMap(({ role, id, box }) => (id && role === wanted ? [box ? { id, box } : id] : []));
