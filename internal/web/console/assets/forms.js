// Makes forms follow what is typed. It holds no rule of a form: the server says what is computed, hidden or wrong,
// and writes all markup.

import {all, announce, each, element, latest, one} from "./dom.js";

/**
 * What the server makes of a form. The keys are the names of controls.
 * @typedef {object} Outlook
 * @property {string[]} omitted
 * @property {Record<string, string>} computed
 * @property {Record<string, string>} faults
 * @property {string} choices HTML
 * @property {string} route HTML
 */

/** @param {string} html from the server */
const partsOf = (html) => all(HTMLElement, ":scope > *", element("div", {innerHTML: html}));

/** @param {Element} place */
const tellOfChange = (place) => place.dispatchEvent(new Event("change", {bubbles: true}));

/** @param {HTMLFormElement} form */
function valuesOf(form) {
  const values = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (typeof value === "string") values.append(name, value);
  return values;
}

/**
 * Shows a fault beside a field, or with none takes it away.
 * @param {Element} entry
 * @param {string} fault
 */
function showFault(entry, fault) {
  const notes = one(HTMLElement, ":scope > .field > .notes", entry), shown = notes.querySelector(".fault");
  if ((shown?.textContent ?? "") === fault) return;
  shown?.remove();
  if (fault) notes.prepend(element("p", {className: "fault"}, fault));
  for (const control of all(HTMLElement, "input:not([type=hidden]), select, textarea", entry)) {
    if (control.closest("[data-field]") === entry) control.ariaInvalid = fault ? "true" : null;
  }
}

/**
 * Keeps the choices that are still asked for as they are, so that nobody's typing is disturbed.
 * @param {string} html
 */
function showChoices(html) {
  const place = one(HTMLElement, "#choices"), asked = partsOf(html);
  const shown = new Map(all(HTMLElement, "[data-choice]", place).map((part) => [part.dataset.choice, part]));
  for (const [choice, part] of shown) if (!asked.some(({dataset}) => dataset.choice === choice)) part.remove();
  asked.forEach((part, i) => {
    if (shown.has(part.dataset.choice)) return;
    place.insertBefore(part, place.children[i] ?? null);
    announce(part);
  });
  if (asked.length === 0) place.replaceChildren();
}

/**
 * Asks the server about a form whenever it changes. A field's fault shows once the field has been left, and goes as
 * soon as it is mended.
 * @param {HTMLFormElement} form
 */
function follow(form) {
  const left = new WeakSet(all(HTMLElement, "[data-field]:has(> .field > .notes > .fault)", form));
  /** @type {Outlook | undefined} */
  let outlook;
  let pressing = false;

  const show = () => {
    // Nothing may move between the press and the release of a click.
    if (!outlook || pressing) return;
    const omitted = new Set(outlook.omitted);
    for (const entry of all(HTMLElement, "[data-field]", form)) {
      const name = entry.dataset.field ?? "", computed = outlook.computed[name];
      entry.hidden = omitted.has(name);
      if (computed !== undefined) one(HTMLOutputElement, "output", entry).value = computed;
      if (left.has(entry) && !entry.matches(".refused")) showFault(entry, outlook.faults[name] ?? "");
    }
    showChoices(outlook.choices);
    const route = document.getElementById("route");
    if (route && route.innerHTML !== outlook.route) route.innerHTML = outlook.route;
    outlook = undefined;
  };
  const ask = latest(200, async (signal) => {
    const body = valuesOf(form);
    body.delete("once"); // It is not being sent.
    // Half a name is not yet a choice.
    for (const search of all(HTMLInputElement, "[data-picker] > input", form)) body.delete(search.name);
    const answer = await fetch(form.dataset.preview ?? "", {method: "POST", body, signal});
    if (!answer.ok || answer.redirected) return;
    outlook = await answer.json();
    show();
  });

  /** @param {Event} event */
  const changed = ({type, target}) => {
    const entry = target instanceof Element && target.closest("[data-field], [data-choice]");
    if (!(entry instanceof HTMLElement)) return;
    if (type === "change" && target !== entry) left.add(entry);
    if (entry.dataset.choice) entry.querySelector(".fault")?.remove();
    ask();
  };
  form.addEventListener("input", changed);
  form.addEventListener("change", changed);
  form.addEventListener("pointerdown", ({target}) => {
    pressing = target instanceof Element && target.closest("button, label, summary") !== null;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => {
      pressing = false;
      setTimeout(show);
    });
  }
}

/**
 * Adds and removes a table's rows in place.
 * @param {HTMLElement} table
 */
function editRows(table) {
  const rows = one(HTMLOListElement, ":scope > .field > .lines", table);
  const pattern = one(HTMLTemplateElement, ":scope > .field > template", table);
  const add = one(HTMLButtonElement, ":scope > .field > .buttons > button", table);
  let next = 1 + all(HTMLElement, ":scope > li", rows).reduce((last, row) => Math.max(last, Number(row.dataset.key)), -1);

  add.addEventListener("click", (event) => {
    event.preventDefault();
    const [row] = partsOf(pattern.innerHTML.replaceAll(pattern.dataset.key ?? "", String(next++)));
    rows.append(row);
    announce(row);
    all(HTMLElement, ".entry:not([hidden]) :is(input:not([type=hidden]), select, textarea)", row)[0]?.focus();
    tellOfChange(table);
  });
  rows.addEventListener("click", (event) => {
    const row = event.target instanceof Element && event.target.closest("[name=remove-row]")?.parentElement;
    if (!row || row.parentElement !== rows) return;
    event.preventDefault();
    row.remove();
    add.focus();
    tellOfChange(table);
  });
}

/**
 * Sends one file. Unlike fetch, this kind of request tells its progress.
 * @param {XMLHttpRequest} request
 * @param {File} file
 * @param {string} control the name of the one that it is for
 * @param {HTMLProgressElement} progress
 * @returns {Promise<unknown>} settled once the request has ended, however it did
 */
function send(request, file, control, progress) {
  request.open("POST", `/files?${new URLSearchParams({name: file.name, control})}`);
  request.upload.addEventListener("progress", ({loaded, total}) => Object.assign(progress, {max: total, value: loaded}));
  request.send(file);
  return new Promise((resolve) => request.addEventListener("loadend", resolve));
}

/**
 * Uploads files as soon as they are chosen, photographed or dropped. The form keeps only their ids.
 * @param {HTMLFieldSetElement} field
 */
function attachFiles(field) {
  const {files: control = "", maxBytes, tooLarge, lost, cancel} = field.dataset;
  const list = one(HTMLUListElement, ".files", field), chooser = one(HTMLInputElement, "[type=file]", field);
  const entry = field.parentElement ?? field;

  /** @type {(file: File, cause: string | undefined) => void} */
  const refuse = (file, cause) => {
    const earlier = entry.matches(".refused") ? `${entry.querySelector(".fault")?.textContent} ` : "";
    entry.classList.add("refused");
    showFault(entry, `${earlier}${file.name}: ${cause}`);
  };
  /** @param {File} file */
  const upload = async (file) => {
    if (file.size > Number(maxBytes)) return refuse(file, tooLarge);
    const request = new XMLHttpRequest(), progress = element("progress", {});
    const sending = element("li", {className: "sending"},
      element("span", {className: "what"}, element("span", {}, file.name), progress),
      element("button", {type: "button", className: "quiet", ariaLabel: cancel, onclick: stop}, "×"));
    function stop() {
      sending.remove();
      request.abort();
    }
    list.append(sending);
    await send(request, file, control, progress);
    if (request.status === 200) {
      if (!chooser.multiple) list.replaceChildren(sending);
      sending.replaceWith(...partsOf(request.responseText));
    } else if (sending.isConnected) {
      sending.remove();
      const explained = request.getResponseHeader("Content-Type")?.startsWith("text/plain");
      refuse(file, explained ? request.responseText : request.status === 413 ? tooLarge : lost);
    }
    tellOfChange(list);
  };
  /** @param {FileList | null | undefined} files */
  const take = (files) => {
    if (entry.matches(".refused")) showFault(entry, "");
    entry.classList.remove("refused");
    [...(files ?? [])].slice(0, chooser.multiple ? undefined : 1).forEach(upload);
  };

  field.addEventListener("change", ({target}) => {
    if (!(target instanceof HTMLInputElement)) return;
    if (target.type === "file") {
      take(target.files);
      target.value = "";
    } else if (!target.checked) {
      target.closest("li")?.remove();
      chooser.focus();
      tellOfChange(list);
    }
  });
  field.addEventListener("dragover", (event) => {
    event.preventDefault();
    field.classList.add("dragged");
  });
  field.addEventListener("dragleave", () => field.classList.remove("dragged"));
  field.addEventListener("drop", (event) => {
    event.preventDefault();
    field.classList.remove("dragged");
    take(event.dataTransfer?.files);
  });
}

/**
 * Holds a form back until its uploads are through.
 * @param {HTMLFormElement} form
 */
function guard(form) {
  /** @type {HTMLElement | null | undefined} */
  let waiting;
  form.enctype = "application/x-www-form-urlencoded";
  form.addEventListener("submit", (event) => {
    if (!form.querySelector(".sending")) return;
    event.preventDefault();
    [waiting, form.ariaBusy] = [event.submitter, "true"];
  });
  form.addEventListener("change", () => {
    if (form.ariaBusy !== "true" || form.querySelector(".sending")) return;
    form.ariaBusy = null;
    if (!form.querySelector(".refused")) form.requestSubmit(waiting);
  });
}

/**
 * Adds a comment without leaving the page, which may hold half a decision.
 * @param {HTMLFormElement} form
 */
function commentInPlace(form) {
  form.addEventListener("submit", async (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const answer = await fetch(form.action, {method: "POST", body: valuesOf(form)}).then((sent) => sent.text(), () => "");
    const comments = new DOMParser().parseFromString(answer, "text/html").getElementById("comments");
    // Then the answer is a page that says what is wrong. A comment that is sent twice counts once.
    if (!comments) return form.submit();
    form.closest("#comments")?.replaceWith(comments);
    announce(comments);
    one(HTMLElement, comments.querySelector("[aria-invalid]") ? "[aria-invalid]" : "summary", comments).focus();
  });
}

/**
 * Shows an image at its full size, with the link that saves it.
 * @param {MouseEvent} event
 */
function enlarge(event) {
  const link = event.target instanceof Element && event.target.closest("a[data-image]");
  if (!(link instanceof HTMLAnchorElement) || link.querySelector("img")?.naturalWidth === 0) return;
  event.preventDefault();
  const name = link.querySelector(".what > span")?.textContent ?? "";
  const picture = element("dialog", {className: "picture", ariaLabel: name},
    element("img", {src: link.href, alt: name}),
    element("p", {}, element("a", {href: link.href, download: name, className: "clip"}, `↓ ${name}`), element("button", {className: "quiet"}, "×")));
  picture.addEventListener("click", () => picture.close());
  picture.addEventListener("close", () => picture.remove());
  document.body.append(picture);
  picture.showModal();
}

each(HTMLFormElement, "[data-preview], [data-comment]", guard);
each(HTMLFormElement, "[data-preview]", follow);
each(HTMLFormElement, "[data-comment]", commentInPlace);
each(HTMLElement, ".as-table", editRows);
each(HTMLFieldSetElement, "[data-files]", attachFiles);
document.addEventListener("click", enlarge);
// A draft holds a file only once it is through.
addEventListener("beforeunload", (event) => document.querySelector(".sending") && event.preventDefault());
// A file that is dropped beside its field must not take the form's place.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event instanceof DragEvent && event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
