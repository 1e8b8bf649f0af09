// Puts a query together from the parts that the chosen method takes.

/** @import { Drawing, Query } from "../types.js" */
/** @import { Boxes } from "./boxes.js" */
/** @import { Example } from "./example.js" */
/** @import { MethodPanel } from "./methods.js" */
import { isBlank } from "../canvas/layers.js";
import { EVERYTHING } from "./filters.js";

/** @type {Record<string, string>} */
const WORDING = { sketch: "a sketch", like: "an example", text: "words" };
const UNUSED = { sketch: "the sketch", like: "the example", text: "the words" };

/**
 * @param {Drawing} drawing @param {Example} example @param {Boxes} boxes @param {MethodPanel} methods
 * @returns {{query: Query, remark: string}} The remark says what was left out.
 */
export function compose(drawing, example, boxes, methods) {
  const parts = {
    sketch: isBlank(drawing) ? null : { sketch: drawing },
    like: example.fields,
    text: boxes.words ? { text: boxes.words } : null,
  };
  const { takes, name } = methods;
  const given = /** @type {(keyof typeof parts)[]} */ (Object.keys(parts)).filter((part) => parts[part]);
  const used = given.filter((part) => takes.includes(part));
  const unused = given.filter((part) => !takes.includes(part));
  const filter = boxes.filter.trim() ? boxes.filter : used.length ? "" : EVERYTHING;
  const wanted = takes.map((part) => WORDING[part]).join(" or ");
  const left = unused.map((part) => UNUSED[part]).join(" and ");
  return {
    query: Object.assign({ method: methods.request, filter }, ...used.map((part) => parts[part])),
    remark: left && `The method ${name} searches by ${wanted}, so it leaves out ${left}.`,
  };
}

/** Whether the hits have an order of merit, as those of a filter alone have not. @param {Query} query */
export const isRanked = (query) => Boolean(query.sketch || query.like || query.like_file || query.text);
