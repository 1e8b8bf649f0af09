/** What this browser remembers between visits. Where storage is blocked, it lasts until the page closes. */

/** @type {Pick<Storage, "getItem" | "setItem">} */
export const memory = (() => {
  try {
    localStorage.setItem("sketchfind-study", "");
    return localStorage;
  } catch {
    /** @type {Map<string, string>} */
    const values = new Map();
    return { getItem: (key) => values.get(key) ?? null, setItem: (key, value) => values.set(key, value) };
  }
})();
