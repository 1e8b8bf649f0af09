// What is known of a picture, as the viewer lists it. A fact that other pictures share leads to them.

/** @import { Lead } from "../schema.js" */
/** @import { Shown } from "./viewer.js" */
import { make } from "../dom.js";
import { clockTime, dateInWords, number } from "../wording.js";

const FITS = { good: "Good", fair: "Fair", poor: "Poor" };

/**
 * Pairs of `dt` and `dd`.
 * @param {Shown} shown @param {Lead[]} leads Empty until they have come. @param {(lead: Lead) => void} follow
 */
export function factsOf({ picture, hit, listing }, leads, follow) {
  /** @param {Lead["kind"]} kind @param {string[]} texts What stands there while there is no lead. */
  const leading = (kind, texts) => {
    const found = leads.filter((lead) => lead.kind === kind);
    return found.length
      ? found.map((lead) => make("button", { className: "tag", onclick: () => follow(lead) }, lead.label))
      : texts.filter(Boolean).map((text) => make("span", { className: "tag" }, text));
  };
  const place = hit && listing && `${number(hit.rank)} of ${number(listing.length)}`;
  const { date, date_text, date_guessed, rating, url, path } = picture;
  const guess = make("span", { className: "badge", title: "From the file's name or time" }, "a guess");
  const copies = hit?.copies ?? [];
  /** @type {Record<string, string | null | undefined | false | (string | HTMLElement)[]>} */
  const facts = {
    Match: listing?.answer.ranked && [hit?.fit && FITS[hit.fit], place].filter(Boolean).join(" · "),
    Title: picture.title,
    Caption: picture.caption,
    Identifier: picture.identifier,
    Catalogue: url && [linkOrText(url)],
    Taken: date_text || (date && [dateInWords(date), ...(date_guessed ? [" ", guess] : [])]),
    Moment: picture.time !== null && clockTime(picture.time),
    Page: picture.page !== null && String(picture.page),
    Place: leading("place", [picture.place]),
    People: leading("person", picture.people),
    Tags: leading("tag", picture.tags),
    Rating: rating !== null && [starsOf(rating)],
    Camera: leading("camera", [picture.camera]),
    Size: `${picture.width} × ${picture.height}`,
    Path: path,
    Copies: path
      ? copies.map((copy) => make("p", {}, copy ?? ""))
      : copies.length > 0 && number(copies.length),
  };
  return Object.entries(facts).flatMap(([name, value]) => {
    const content = [value || []].flat();
    return content.length ? [make("dt", {}, name), make("dd", { dir: "auto" }, ...content)] : [];
  });
}

/** Imported text stays text, unless it is a web address. @param {string} text */
function linkOrText(text) {
  if (!/^https?:\/\//i.test(text)) return text;
  return make("a", { href: text, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** @param {number} rating Below 0 for a picture that was rejected. */
function starsOf(rating) {
  if (rating < 0) return "Rejected";
  return make("span", { role: "img", ariaLabel: `${rating} of 5` }, "★".repeat(rating).padEnd(5, "☆"));
}
