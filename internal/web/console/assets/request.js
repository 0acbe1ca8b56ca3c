// Opens the dialog of an act in place, where without a script its link asks for the page with it open.

import {all, each} from "./dom.js";

/** @param {HTMLDialogElement} dialog */
function show(dialog) {
  dialog.removeAttribute("open");
  dialog.showModal();
  const controls = all(HTMLElement, "input:not([type=hidden], [type=submit]), select, textarea", dialog);
  const wrong = controls.find((control) => control.ariaInvalid);
  // A long form is read from its top, and a short one is typed into at once.
  const shown = controls.filter((control) => control.checkVisibility());
  if (wrong || shown.length <= 2) (wrong ?? shown[0])?.focus();
}

/** @param {HTMLDialogElement} dialog */
function setUp(dialog) {
  const opener = all(HTMLAnchorElement, `[data-opens="${dialog.id}"]`)[0];
  opener?.setAttribute("role", "button");
  opener?.addEventListener("click", (event) => {
    event.preventDefault();
    show(dialog);
  });
  opener?.addEventListener("keydown", (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    show(dialog);
  });
  dialog.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.closest("[data-closes]"))) return;
    event.preventDefault();
    dialog.close();
  });
  // A people picker keeps Escape for its list. With that closed, it is the dialog's.
  dialog.addEventListener("keydown", ({key, isComposing, target}) => {
    if (key === "Escape" && !isComposing && target instanceof Element && target.ariaExpanded === "false") dialog.close();
  }, {capture: true});
  dialog.addEventListener("close", () => opener?.focus());
  if (dialog.open) show(dialog);
}

/** @param {HTMLButtonElement} button */
function offerToPrint(button) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

each(HTMLDialogElement, ".acting", setUp);
each(HTMLButtonElement, "[data-print]", offerToPrint);
