// Keeps what is typed into any form until it has been sent, so that Back, a reload and a second tab lose nothing and
// double nothing. Drafts lie in the browser's storage, under their person. An entry of its history names those that it
// shows. The server draws them, and says by a cookie when one has been sent.

import {all, announce, each, one} from "./dom.js";

/**
 * @typedef {object} Draft
 * @property {string} id
 * @property {string} place that of its form
 * @property {[string, string][]} values with the form's `once`, and the `etag` that it began with
 * @property {number} at when it was last changed
 * @property {string} [sentTo] where the result is, once a form that makes something has been sent
 */

const {person, answers, address} = document.body.dataset;
const mine = `flowledger.${person}`, life = 7 * 24 * 3600 * 1000;
const typeable = "input:not([type=hidden], [type=submit], [type=password], [hidden]), select, textarea";

/** @type {Map<string, Draft>} those that this page's forms hold, by place */
const held = new Map();
/** @type {Set<string>} the places where something has been typed since the form was last sent */
const unsent = new Set();
let storageFails = false;

/**
 * Storage may be full, or turned off.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    storageFails = true;
  }
}

/** @type {(prefix: string) => [string, Draft][]} by their keys */
const draftsUnder = (prefix) => stored((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix) && storage[key])
  .map((key) => /** @type {[string, Draft]} */ ([key, JSON.parse(storage[key])]))) ?? [];

/** The person's, with the latest first. */
const drafts = () => draftsUnder(`${mine}.`).map(([, draft]) => draft).sort((a, b) => b.at - a.at);

/** @param {Draft} draft It is not written once its person has signed out, in any tab. */
const write = (draft) => stored((storage) => mine in storage && storage.setItem(`${mine}.${draft.id}`, JSON.stringify(draft)));

/** @param {Draft} draft */
const remove = (draft) => stored((storage) => storage.removeItem(`${mine}.${draft.id}`));

/** @type {(values: [string, string][], name: string) => string | undefined} */
const valueIn = (values, name) => values.find(([named]) => named === name)?.[1];

/** @param {[string, string][]} values */
const makesOne = (values) => valueIn(values, "makes") !== undefined;

/** @param {[string, string][]} values */
const typedOf = (values) => JSON.stringify(values.filter(([name]) => name !== "once" && name !== "etag"));

/** @param {HTMLFormElement} form */
const onceOf = (form) => one(HTMLInputElement, "[name=once]", form);

/** @param {HTMLFormElement} form Its own properties may be hidden by controls named "action" or "id". */
const placeOf = (form) => [location.pathname + location.search, form.getAttribute("action"),
  form.getAttribute("id") ?? form.querySelector("button[name=action]")?.getAttribute("value")].join(" ");

/** @param {HTMLFormElement} form */
const isKept = (form) => form.matches(`[method=post]:not([data-unkept]):has([name=once]):has([name=makes], ${typeable})`);

/**
 * @param {HTMLFormElement} form
 * @returns {[string, string][]} without files and secrets
 */
function valuesOf(form) {
  const secret = new Set(all(Element, "[type=password], [data-unkept], [data-unkept] *", form).map((control) => control.getAttribute("name")));
  return [...new FormData(form)].flatMap(([name, value]) => (typeof value === "string" && !secret.has(name) ? [[name, value]] : []));
}

/** @param {Draft} draft */
function hold(draft) {
  held.set(draft.place, draft);
  write(draft);
  if (history.state?.[draft.place] !== draft.id) history.replaceState({...history.state, [draft.place]: draft.id}, "");
}

/** @param {HTMLFormElement} form */
function keep(form) {
  const place = placeOf(form), earlier = held.get(place), values = valuesOf(form);
  // After a conflict the form has the newer version. Away from the page that says so, it must conflict again.
  for (const pair of values) if (pair[0] === "etag") pair[1] = valueIn(earlier?.values ?? [], "etag") ?? pair[1];
  hold({id: onceOf(form).value, ...earlier, place, values, at: Date.now()});
}

/** Takes note of what the server says has been sent. */
function settle() {
  const sent = new Map([...document.cookie.matchAll(/flowledger_sent_(\w+)=([^;]*)/g)].map(([, once, to]) => [once, decodeURIComponent(to)]));
  for (const draft of [...held.values(), ...drafts()]) {
    const sentTo = sent.get(valueIn(draft.values, "once") ?? "");
    if (sentTo && makesOne(draft.values)) {
      write(Object.assign(draft, {sentTo}));
    } else if (sentTo) {
      remove(draft);
      if (held.get(draft.place)?.id === draft.id) held.delete(draft.place);
    }
  }
  // biome-ignore lint/suspicious/noDocumentCookie: The Cookie Store API is missing without TLS.
  for (const once of sent.keys()) document.cookie = `flowledger_sent_${once}=; path=/; max-age=0`;
}

/**
 * Goes on with a draft whose form the server has answered by showing it again.
 * @param {HTMLFormElement} form
 * @param {Draft} draft
 */
function resume(form, draft) {
  if (makesOne(draft.values)) onceOf(form).value = valueIn(draft.values, "once") ?? "";
  held.set(draft.place, draft);
  unsent.add(draft.place);
  keep(form);
}

/**
 * Has the server draw a draft, and puts that in the place of the form.
 * @param {HTMLFormElement} blank
 * @param {Draft} found
 * @param {boolean} isOwn whether it was typed in this entry of the history
 */
async function restore(blank, found, isOwn) {
  const fresh = onceOf(blank).value;
  blank.inert = true;
  const answer = await fetch(location.href, {method: "POST", headers: {"Flowledger-Draft": "yes"}, body: new URLSearchParams(found.values)})
    .then((response) => response.text(), () => "");
  blank.inert = false;
  const drawn = all(HTMLFormElement, "form", new DOMParser().parseFromString(answer, "text/html"))
    .find((other) => isKept(other) && placeOf(other) === found.place);
  if (!drawn) return;
  const form = document.importNode(drawn, true);
  onceOf(form).value = isOwn || makesOne(found.values) ? (valueIn(found.values, "once") ?? fresh) : fresh;
  for (const etag of all(HTMLInputElement, "[name=etag]", form)) etag.value = valueIn(found.values, "etag") ?? "";
  blank.replaceWith(form);
  announce(form);
  // A draft moves to the tab that takes it up. One that still shows it writes its own back.
  remove(found);
  held.set(found.place, {...found, id: isOwn ? found.id : fresh});
  if (!found.sentTo) unsent.add(found.place);
  keep(form);
  form.closest("details")?.setAttribute("open", "");
  form.before(found.sentTo ? noteOfSending(form, found.sentTo, fresh) : noteOfDraft(found, blank));
}

/** @param {string} id of a template in the layout */
const note = (id) => one(HTMLElement, ".draft-note", document.importNode(one(HTMLTemplateElement, id).content, true));

/**
 * @param {Draft} draft
 * @param {HTMLFormElement} blank its form as it is without it
 */
function noteOfDraft({place, values}, blank) {
  const shown = note("#draft-kept"), base = valueIn(values, "etag");
  const kind = !base ? "new" : base === valueIn(valuesOf(blank), "etag") ? "edit" : "outdated";
  for (const text of all(HTMLElement, "[data-case]", shown)) if (text.dataset.case !== kind) text.remove();
  one(HTMLButtonElement, "button", shown).addEventListener("click", () => {
    const draft = held.get(place);
    if (draft) remove(draft);
    unsent.delete(place);
    location.reload();
  });
  return shown;
}

/**
 * @param {HTMLFormElement} form
 * @param {string} sentTo
 * @param {string} fresh a `once` that has not been used
 */
function noteOfSending(form, sentTo, fresh) {
  const shown = note("#draft-sent");
  one(HTMLAnchorElement, "a", shown).href = sentTo;
  one(HTMLButtonElement, "button", shown).addEventListener("click", () => {
    onceOf(form).value = fresh;
    held.delete(placeOf(form));
    keep(form);
    shown.remove();
    all(HTMLElement, typeable, form)[0]?.focus();
  });
  return shown;
}

/** @param {HTMLFormElement} form as the page was loaded with it */
function takeUp(form) {
  const place = placeOf(form), here = drafts().filter((draft) => draft.place === place);
  const answered = here.find((draft) => answers && !draft.sentTo && valueIn(draft.values, "once") === answers);
  if (answered) return resume(form, answered);
  const own = here.find((draft) => draft.id === history.state?.[place]), found = own ?? here.find((draft) => !draft.sentTo);
  if (!found) return;
  const isBlank = typedOf(found.values) === typedOf(valuesOf(form));
  if (isBlank && !found.sentTo) remove(found);
  else restore(form, found, found === own);
}

/** @param {Event} event */
function noteChange({type, target}) {
  const form = target instanceof Element && target.closest("form");
  if (!form || !isKept(form)) return;
  keep(form);
  if (type === "submit") unsent.delete(placeOf(form));
  else unsent.add(placeOf(form));
}

function forgetAll() {
  drafts().forEach(remove);
  stored((storage) => storage.removeItem(mine));
}

function keepDrafts() {
  stored((storage) => storage.setItem(mine, ""));
  for (const [key, draft] of draftsUnder("flowledger.")) if (draft.at < Date.now() - life) localStorage.removeItem(key);
  settle();
  all(HTMLFormElement, "form").filter(isKept).forEach(takeUp);
  // A form that is sent in place comes back as a new element.
  document.addEventListener("added", ({target}) => {
    if (!(target instanceof Element)) return;
    for (const form of all(HTMLFormElement, "form", target).filter(isKept)) {
      settle();
      const draft = held.get(placeOf(form));
      if (draft) resume(form, draft);
    }
  });
  for (const type of ["input", "change", "submit"]) document.addEventListener(type, noteChange);
  addEventListener("pagehide", () => {
    for (const draft of held.values()) if (unsent.has(draft.place)) write(draft);
  });
  addEventListener("beforeunload", (event) => storageFails && unsent.size > 0 && event.preventDefault());
  each(HTMLFormElement, "[action='/sign-out']", (form) => form.addEventListener("submit", forgetAll));
}

// The answer to a form stands in the history as a POST, which Back or a reload would offer to send again. This makes it
// a plain visit to where its result is, or else to where the form was.
const standsFor = address || (document.referrer.startsWith(`${location.origin}/`) ? document.referrer : "/");
if (answers !== undefined) history.replaceState(null, "", standsFor);
// A page that the browser kept whole knows nothing of what has been sent since.
addEventListener("pageshow", ({persisted}) => persisted && location.reload());
// The second of a double click could reach another node, or a button of the next page.
document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("form[method=post] button");
  if (event.detail > 1 && button instanceof HTMLButtonElement && button.type === "submit") event.preventDefault();
});
if (person) keepDrafts();
