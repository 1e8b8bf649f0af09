// The help card. The server lists the filter's terms, since it knows which of them this visitor may use.

import { call } from "./api.js";
import { byId, make } from "./dom.js";

export async function showHelp() {
  const terms = await call("GET /api/filter-fields").catch(() => []);
  const rows = terms.flatMap(({ example, meaning }) => [
    make("dt", {}, make("code", {}, example)),
    make("dd", {}, meaning),
  ]);
  byId("filter-terms").replaceChildren(...rows);
  byId("help", HTMLDialogElement).showModal();
}
