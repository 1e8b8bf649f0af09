// The panel beside the open picture. It offers only what this picture and this visitor allow.

/** @import { Lead } from "../schema.js" */
/** @import { Shown } from "./viewer.js" */
import { byId, say, setText } from "../dom.js";
import { stackInWords } from "../results/tile.js";
import { may, status } from "../status.js";
import { hasClipboard } from "../using/actions.js";
import { nameOf } from "../wording.js";
import { factsOf } from "./facts.js";

/** @param {Shown} shown @param {Lead[]} leads Empty until they have come. @param {(lead: Lead) => void} follow */
export function showPanel(shown, leads, follow) {
  const { picture, hit, listing, position } = shown;
  setText("viewer-title", nameOf(picture));
  setText("open-stack-label", hit ? `Show all ${stackInWords(hit)}` : "");
  say("rights", status?.collection.rights ?? "");
  byId("facts").replaceChildren(...factsOf(shown, leads, follow));
  const offered = {
    previous: !hit || position > 0,
    next: !hit || position + 1 < (listing?.size ?? 0),
    why: hit && listing?.query.sketch,
    "not-this": listing?.answer.ranked,
    keep: may("shortlist"),
    download: may("originals") && !picture.offline,
    reveal: may("reveal") && !picture.offline,
    "copy-picture": hasClipboard,
    "copy-path": hasClipboard && picture.path,
    "copy-link": hasClipboard && status?.read_only,
    "open-stack": hit && hit.stack_size > 1 && !listing?.cellAt(position).isOpen,
    "same-folder": picture.path,
    "same-day": picture.date,
  };
  for (const [id, isOffered] of Object.entries(offered)) byId(id).hidden = !isOffered;
  for (const kind of ["folder", "day"]) {
    const lead = leads.find((each) => each.kind === kind);
    Object.assign(byId(`same-${kind}`), { disabled: !lead, onclick: () => lead && follow(lead) });
  }
}
