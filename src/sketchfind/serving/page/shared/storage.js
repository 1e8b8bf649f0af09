// What survives a reload. Storage may be full or forbidden, and the page then works without it.

// Two libraries behind one proxy share an origin.
const prefix = `sketchfind:${new URL(".", location.href).pathname}:`;

/** @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(prefix + name) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value @returns {boolean} Whether it was kept. */
export function remember(name, value) {
  try {
    localStorage.setItem(prefix + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
