// Sends each edit to the server with the workflow's file, and shows what comes back. It knows nothing of workflows.
// The file in the form is all that there is to keep, so a draft and an undo are just that text.

import "./canvas.js";
import {all, each, one} from "./dom.js";
import {merge, remember} from "./merge.js";

/** @typedef {{source: string, tab: string, picked: string}} State */

// Read once: until a draft is restored, the form without it may write another place into the address.
const [tab, picked] = ["tab", "picked"].map((name) => new URLSearchParams(location.hash.slice(1)).get(name));

/** @param {HTMLFormElement} form */
function design(form) {
  /** @param {keyof State} name */
  const control = (name) => /** @type {HTMLInputElement} */ (one(HTMLElement, `[name=${name}]`, form));
  /** @returns {State} */
  const state = () => ({source: control("source").value, tab: control("tab").value, picked: control("picked").value});
  /** @type {Record<string, State[]>} */
  const stacks = {undo: [], redo: []};
  /** @type {Record<string, string>[]} what is still to be sent, each with the form as it is by then */
  const queue = [];
  let present = state(), released = Promise.resolve();
  /** @type {(() => void) | undefined} */
  let whenIdle;

  function noteState() {
    const now = state();
    if (now.source !== present.source) {
      stacks.undo.push({...now, source: present.source, picked: present.picked});
      stacks.redo = [];
    }
    present = now;
    for (const button of all(HTMLButtonElement, "[data-history]", form)) button.disabled = !stacks[button.dataset.history ?? ""].length;
    history.replaceState(history.state, "", `#${new URLSearchParams({tab: now.tab, picked: now.picked})}`);
  }

  /** @param {Record<string, string>} extra */
  async function exchange(extra) {
    const before = state(), body = new URLSearchParams();
    for (const [name, value] of new FormData(form)) if (typeof value === "string") body.append(name, value);
    for (const [name, value] of Object.entries(extra)) body.set(name, value);
    const answer = await fetch(location.href, {method: "POST", headers: {"Flowledger-Draft": "yes"}, body});
    const fresh = one(HTMLFormElement, "[data-designer]", new DOMParser().parseFromString(await answer.text(), "text/html"));
    await released; // Nothing may move between the press and the release of a click.
    if (!form.isConnected) return;
    // While another change of the same controls waits, this drawing of them is out of date.
    const isOutdated = queue[1]?.edit === extra.edit && ["/set", ""].includes(extra.edit) && !extra.source;
    merge(form, fresh, body, (region) => isOutdated && region.matches(extra.edit ? "[data-settings]" : "[data-tried]"));
    if (extra.source !== undefined) present = state();
    if (state().source !== before.source) control("source").dispatchEvent(new Event("change", {bubbles: true}));
    noteState();
    const [, verb, row] = extra.edit.split("/");
    const lastRow = row === "add" && form.querySelector(`.row:has(+ div > [data-edit="${extra.edit}"])`);
    if (lastRow) all(HTMLElement, "select, input[type=text]", lastRow)[0]?.focus();
    else if (["pick", "insert", "field", "remove", "connect", "branch", "convert"].includes(verb) || row === "remove") all(HTMLElement, ".side h2", form)[0]?.focus();
  }

  /** @param {Record<string, string>} extra */
  async function send(extra) {
    if (queue.push(extra) > 1) return;
    form.ariaBusy = "true";
    for (; queue.length; queue.shift()) {
      const failed = await exchange(queue[0]).then(() => false, () => true);
      one(HTMLElement, "[data-lost]", form).hidden = !failed;
      if (failed) whenIdle = undefined;
    }
    form.ariaBusy = null;
    setTimeout(() => whenIdle?.());
  }

  /** @param {string} direction "undo" or "redo" */
  function travel(direction) {
    const earlier = !queue.length && stacks[direction].pop();
    if (!earlier) return;
    stacks[direction === "undo" ? "redo" : "undo"].push(state());
    send({...earlier, edit: ""});
  }

  form.addEventListener("click", ({target}) => {
    const pressed = target instanceof Element && target.closest("[data-edit], [data-history], .handle, [name=add-row], [name=remove-row]");
    if (!(pressed instanceof HTMLElement || pressed instanceof SVGElement)) return;
    const {edit, history: direction, part, id = ""} = pressed.dataset;
    if (direction) travel(direction);
    else if (part) send({edit: `/pick/${part}/${encodeURIComponent(id)}`});
    else if (edit) send({edit});
    else if (pressed instanceof HTMLButtonElement) send({edit: "", [pressed.name]: pressed.value});
  });
  for (const type of ["input", "change"]) {
    form.addEventListener(type, (event) => {
      if (!(event.target instanceof Element)) return;
      const place = event.target.closest("[data-settings], [data-tried]");
      if (place) event.stopPropagation(); // It is no part of a draft.
      if (type === "input" || event.target.matches("[role=combobox]")) return;
      if (place) send({edit: place.matches("[data-settings]") ? "/set" : ""});
      else if (!queue.length) noteState();
    });
  }
  form.addEventListener("submit", (event) => {
    whenIdle = undefined;
    const isRow = event.submitter?.matches("[name=add-row], [name=remove-row]");
    if (!isRow && !queue.length) return;
    event.preventDefault();
    event.stopPropagation();
    if (!isRow) whenIdle = () => form.requestSubmit(event.submitter);
  });
  form.addEventListener("pointerdown", ({target}) => {
    if (!(target instanceof Element && target.closest("button, label, summary, .handle"))) return;
    released = new Promise((release) => {
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(release), {once: true});
    });
  });
  form.addEventListener("keydown", (event) => {
    if (!(event.target instanceof Element) || event.isComposing) return;
    if (event.key === "Escape" && !event.defaultPrevented) all(SVGElement, ".handle[aria-pressed=true]", form)[0]?.focus();
    if (event.key === "Enter" && event.target.matches(":is([data-settings], [data-tried]) input[type=text]:not([role])")) {
      event.preventDefault();
      event.target.dispatchEvent(new Event("change", {bubbles: true}));
    }
  });
  document.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    const isTyping = event.target instanceof Element && event.target.matches("textarea, input[type=text]");
    if (!form.isConnected || isTyping || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    travel(key === "y" || event.shiftKey ? "redo" : "undo");
  });

  all(HTMLElement, "[data-region]:not([data-region] *)", form).forEach(remember);
  if (tab && picked && !form.querySelector(".remarks > *") && (tab !== present.tab || picked !== present.picked)) send({edit: "", tab, picked});
}

/**
 * Offers each word as the end of what has been typed so far.
 * @param {HTMLInputElement} input
 */
const complete = (input) => input.addEventListener("input", () => {
  const lastWord = {formula: /[\p{L}\d_]*$/u, words: /[^,，\s][^,，]*$|$/, word: /.*/}[input.dataset.completes ?? ""];
  const before = input.value.replace(lastWord ?? "", "");
  for (const offer of all(HTMLOptionElement, "option", input.list ?? input)) offer.value = before + offer.dataset.word;
});

each(HTMLFormElement, "[data-designer]", design);
each(HTMLInputElement, "[data-completes]", complete);
