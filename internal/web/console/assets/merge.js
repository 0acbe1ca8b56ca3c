// Brings a part of the page up to date with a fresh drawing of it, and leaves alone what has not changed. So the
// focus, the scroll, open folds and half-typed text outlast an edit.

import {all, announce} from "./dom.js";

/** @type {WeakMap<Element, string>} how the server drew each part, before anyone typed into it */
const drawn = new WeakMap();

/** @param {Element} part A region is known by its name, and any other part by all that it holds. */
const keyOf = (part) => part.getAttribute("data-region") ?? drawn.get(part) ?? part.outerHTML;

/** @param {Element} region */
export function remember(region) {
  for (const part of region.children) {
    if (part.hasAttribute("data-region")) remember(part);
    else drawn.set(part, part.outerHTML);
  }
}

/**
 * @param {Element} region
 * @param {Element} fresh
 * @param {(region: Element) => boolean} isSpared
 */
function mergeRegion(region, fresh, isSpared) {
  if (isSpared(region)) return;
  const unused = [...region.children];
  const parts = [...fresh.children].map((part) => {
    const at = unused.findIndex((old) => keyOf(old) === keyOf(part));
    if (at < 0) return part;
    const [kept] = unused.splice(at, 1);
    if (kept.hasAttribute("data-region")) mergeRegion(kept, part, isSpared);
    return kept;
  });
  for (const old of unused) old.remove();
  parts.forEach((part, i) => {
    if (region.children[i] === part) return;
    const isNew = !part.isConnected || part.ownerDocument !== document;
    region.insertBefore(part, region.children[i] ?? null);
    if (isNew) announce(part);
  });
}

/** @param {Element} control */
const identityOf = (control) => control.id || ["name", "value", "data-edit", "data-part", "data-id"].map((name) => control.getAttribute(name)).join();

/**
 * @param {HTMLFormElement} form
 * @param {HTMLFormElement} fresh
 * @param {URLSearchParams} sent what the form held when the fresh one was asked for
 * @param {(region: Element) => boolean} isSpared
 */
export function merge(form, fresh, sent, isSpared) {
  const focused = document.activeElement;
  for (const region of all(HTMLElement, "[data-region]:not([data-region] *)", fresh)) {
    remember(region);
    const old = form.querySelector(`[data-region="${region.dataset.region}"]`);
    if (old) mergeRegion(old, region, isSpared);
  }
  if (!focused || focused.isConnected) return;
  const twin = all(HTMLElement, "input, select, textarea, button", form).find((other) => identityOf(other) === identityOf(focused));
  twin?.focus({preventScroll: true});
  const isText = (/** @type {unknown} */ control) => control instanceof HTMLTextAreaElement || (control instanceof HTMLInputElement && control.type === "text");
  if (!isText(focused) || !isText(twin)) return;
  const [was, now] = /** @type {HTMLInputElement[]} */ ([focused, twin]);
  if (was.value !== (sent.get(was.name) ?? "")) {
    now.value = was.value;
    // A browser tells of a change only if it was typed into this very element.
    now.addEventListener("blur", () => now.dispatchEvent(new Event("change", {bubbles: true})), {once: true});
  }
  now.setSelectionRange(was.selectionStart, was.selectionEnd);
}
