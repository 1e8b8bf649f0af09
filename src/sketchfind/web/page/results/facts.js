// What is known of a hit, as the viewer lists it.

/** @import { Hit } from "../types.js" */
/** @import { Listing } from "./listing.js" */
import { make } from "../dom.js";
import { isRanked } from "../query/compose.js";
import { clockTime, number } from "../wording.js";

/** Pairs of `dt` and `dd`. @param {Hit} hit @param {Listing} listing @param {(tag: string) => void} chooseTag */
export function factsOf(hit, listing, chooseTag) {
  const tags = hit.tags.map((tag) =>
    make("button", { className: "tag", onclick: () => chooseTag(tag) }, tag),
  );
  /** @type {Record<string, string | null | false | HTMLElement[]>} */
  const facts = {
    Rank: `${number(hit.rank)} of ${number(listing.length)}`,
    Score: isRanked(listing.query) && String(Number(hit.score.toPrecision(4))),
    Title: hit.title,
    Taken: hit.date && dateInWords(hit.date),
    Moment: hit.time !== null && clockTime(hit.time),
    Page: hit.page !== null && String(hit.page),
    Size: `${hit.width} × ${hit.height}`,
    Tags: tags,
    Path: hit.path,
    Copies: hit.path
      ? hit.copies.map((path) => make("p", {}, path ?? ""))
      : hit.copies.length > 0 && String(hit.copies.length),
  };
  return Object.entries(facts).flatMap(([name, value]) => {
    const content = [value || []].flat();
    return content.length ? [make("dt", {}, name), make("dd", {}, ...content)] : [];
  });
}

/** In the time where it was taken, whatever the zone here. @param {string} date */
function dateInWords(date) {
  const day = new Date(date.slice(0, 10));
  if (date.length < 10 || Number.isNaN(day.getTime())) return date;
  const words = day.toLocaleDateString(undefined, { dateStyle: "long", timeZone: "UTC" });
  return [words, date.slice(11, 16)].filter(Boolean).join(", ");
}
