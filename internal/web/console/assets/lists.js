// What lists and reports do at once, where without a script they take a button.

import {all, each} from "./dom.js";

/** @param {HTMLElement} choices those that change what else the page offers */
function submitOnChange(choices) {
  choices.addEventListener("change", () => choices.closest("form")?.requestSubmit());
}

/** @param {HTMLFormElement} form whose rows may be replaced while it is open */
function tickAll(form) {
  form.addEventListener("change", ({target}) => {
    const rows = all(HTMLInputElement, "[name=item]", form);
    for (const every of all(HTMLInputElement, ".tick.all input", form)) {
      if (target === every) for (const row of rows) row.checked = every.checked;
      else every.checked = rows.every((row) => row.checked);
    }
  });
}

each(HTMLElement, "[data-submits]", submitOnChange);
each(HTMLFormElement, ".ticked", tickAll);
