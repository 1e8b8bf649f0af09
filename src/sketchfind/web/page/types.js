// Types that several parts share. Those of the HTTP API are in schema.js, which `npm run check` generates.

/** @import { Routes } from "./schema.js" */

/** @typedef {Routes["POST /api/search"]["body"]} Query */
/** @typedef {boolean | number | string | number[]} OptionValue */
/** @typedef {[number, number, number, number]} Box Left, top, right and bottom, from 0 to 1. */

export {};
