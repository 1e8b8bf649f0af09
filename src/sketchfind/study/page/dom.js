/** Small helpers for screens, which are the page's templates. */

/**
 * @template {Element} Found
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => Found} type
 * @returns {Found}
 */
export function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page lacks ${selector}`);
  return found;
}

/**
 * Replace the present screen. The focus goes to its heading, and so favours no answer.
 * @param {string} name
 */
export function show(name) {
  const template = find(document, `template#${name}`, HTMLTemplateElement);
  const screen = find(document.importNode(template.content, true), "section", HTMLElement);
  find(document, "#screen", HTMLElement).replaceChildren(screen);
  find(screen, "h1", HTMLElement).focus();
  return screen;
}

/**
 * @param {ParentNode} screen
 * @param {string} selector
 * @param {string} text
 */
export function write(screen, selector, text) {
  find(screen, selector, HTMLElement).textContent = text;
}

/** @param {string} text Empty takes the notice away. */
export function notify(text) {
  write(document, "#notice", text);
}

/**
 * @param {ParentNode} screen
 * @param {string} selector
 * @returns {Promise<unknown>}
 */
export function clicked(screen, selector) {
  return new Promise((resolve) => find(screen, selector, HTMLElement).addEventListener("click", resolve));
}

/**
 * @param {ParentNode} screen
 * @param {string} selector
 * @returns {Promise<FormData>}
 */
export function submitted(screen, selector) {
  const form = find(screen, selector, HTMLFormElement);
  return new Promise((resolve) =>
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      resolve(new FormData(form));
    }),
  );
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
