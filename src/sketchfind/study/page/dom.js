/** Small helpers for screens, which are the page's templates. */

// A double click must not answer a screen that nobody has seen. Some touch screens do not count clicks, so new
// buttons also wait a moment.
export const SETTLE_MILLISECONDS = 300;
let clickedSinceShown = false;

addEventListener(
  "click",
  (event) => {
    if (event.detail <= 1) clickedSinceShown = true;
    if (clickedSinceShown) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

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
  find(screen, "h1", HTMLElement).focus({ preventScroll: true });
  scrollTo(0, 0);
  clickedSinceShown = false;
  screen.classList.add("settling");
  setTimeout(() => screen.classList.remove("settling"), SETTLE_MILLISECONDS);
  return screen;
}

/**
 * @param {ParentNode} screen
 * @param {string} selector
 * @param {string} text
 */
export function write(screen, selector, text) {
  const element = find(screen, selector, HTMLElement);
  if (element.textContent !== text) element.textContent = text; // a screen reader would say it again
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
