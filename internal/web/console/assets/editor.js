// Numbers the lines of a workflow's source, and redraws it as it is typed.

import {all, announce, each, element, latest, one} from "./dom.js";

/** @param {HTMLElement} editor */
function edit(editor) {
  const source = one(HTMLTextAreaElement, "[name=source]", editor), file = one(HTMLInputElement, "[name=file]", editor);
  const numbers = one(HTMLElement, ".source pre", editor), preview = one(HTMLElement, "#preview");

  const number = () => numbers.replaceChildren(source.value.split("\n").map((_, i) => i + 1).join("\n"));
  /** @param {number} line */
  const goTo = (line) => {
    const lines = source.value.split("\n"), start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    source.scrollTop = (line - 5) * parseFloat(getComputedStyle(source).lineHeight);
  };
  const linkLines = () => {
    for (const place of all(HTMLElement, "[data-source-line]", preview)) {
      const onclick = () => goTo(Number(place.dataset.sourceLine));
      place.replaceWith(element("button", {type: "button", className: "place", onclick}, place.textContent));
    }
  };
  const redraw = latest(300, async (signal) => {
    const body = new URLSearchParams({definition: editor.dataset.editor ?? "", source: source.value});
    const answer = await fetch("/preview", {method: "POST", body, signal});
    if (!answer.ok) return;
    const drawn = preview.querySelector("section:has(.drawing)");
    preview.innerHTML = await answer.text();
    // Half-typed source often cannot be read. The last drawing stays, so that the pane does not jump.
    if (drawn && !preview.querySelector(".drawing")) preview.prepend(drawn);
    announce(preview);
    linkLines();
  });
  const changed = () => {
    number();
    redraw();
  };

  source.addEventListener("input", changed);
  source.addEventListener("scroll", () => numbers.scrollTo({top: source.scrollTop}));
  // The server reads a file, whatever its encoding, and answers with it in the editor.
  file.addEventListener("change", () => file.value && file.form?.requestSubmit());
  number();
  linkLines();
}

each(HTMLElement, "[data-editor]", edit);
