// What the pages' scripts share.

/**
 * @template {Element} T
 * @param {new () => T} kind
 * @param {string} selector
 * @param {ParentNode} root
 * @returns {T[]} the elements of a kind that match
 */
export const all = (kind, selector, root = document) =>
  [...root.querySelectorAll(selector)].filter(/** @returns {found is T} */ (found) => found instanceof kind);

/**
 * @template {Element} T
 * @param {new () => T} kind
 * @param {string} selector
 * @param {ParentNode} root
 * @returns {T} the first such element, which the page must have
 */
export function one(kind, selector, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Makes a task of which each call cancels the one before, and waits for a pause in the calls.
 * @param {number} pause in milliseconds
 * @param {(signal: AbortSignal) => Promise<unknown>} task
 * @returns {() => void}
 */
export function latest(pause, task) {
  let running = new AbortController(), timer = 0;
  return () => {
    running.abort();
    clearTimeout(timer);
    running = new AbortController();
    const {signal} = running;
    timer = setTimeout(() => task(signal).catch((error) => signal.aborted || console.warn(error)), pause);
  };
}

/**
 * Tells the page's scripts of a part that has come into it.
 * @param {Element} part
 */
export const announce = (part) => part.dispatchEvent(new Event("added", {bubbles: true}));

/**
 * Sets up the elements that match, now and whenever one is announced.
 * @template {Element} T
 * @param {new () => T} kind
 * @param {string} selector
 * @param {(found: T) => void} setUp
 */
export function each(kind, selector, setUp) {
  all(kind, selector).forEach(setUp);
  document.addEventListener("added", ({target}) => {
    if (target instanceof kind && target.matches(selector)) setUp(target);
    if (target instanceof Element) all(kind, selector, target).forEach(setUp);
  });
}
