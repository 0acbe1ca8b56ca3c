// Every page works without this script. It makes them live, and never makes markup of a person's text.

import {all, announce, each, element, latest, one} from "./dom.js";
import "./drafts.js";

/** @param {Element} part Each drawing of a form has another `once`, which is no change. */
const contentOf = (part) => part.outerHTML.replaceAll(/name="once" value="\w*"/g, "");

/** @param {Element} control It is told from the others by what it is and does, and by its form. */
const identityOf = (control) => control.getAttribute("href") ?? (control.id || contentOf(control.closest("form") ?? control) + control.outerHTML);

/**
 * Fetches a page, and puts its parts marked data-swap in the place of this one's.
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
async function swap(address, signal) {
  const answer = await fetch(address, {signal});
  if (answer.redirected) return location.assign(address);
  if (!answer.ok) throw new Error(`${address}: ${answer.status}`);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of all(HTMLElement, "[data-swap]", page)) {
    const old = document.getElementById(part.id);
    if (!old) continue;
    for (const details of all(HTMLDetailsElement, "details[id]", part)) details.open = document.getElementById(details.id)?.hasAttribute("open") ?? details.open;
    if (contentOf(old) === contentOf(part)) continue;
    const focused = old.contains(document.activeElement) && document.activeElement && identityOf(document.activeElement);
    const ticked = new Set(all(HTMLInputElement, "[name]:checked", old).map((box) => box.id));
    for (const box of all(HTMLInputElement, "[id][type=checkbox]", part)) box.checked = ticked.has(box.id);
    old.replaceWith(part);
    all(HTMLElement, "a, button, summary, input", part).find((other) => identityOf(other) === focused)?.focus();
    announce(part);
  }
}

/**
 * Lets a diagram that had to shrink be seen at its own size, and scrolls to where it waits.
 * @param {HTMLElement} drawing
 */
function frame(drawing) {
  const svg = one(SVGSVGElement, "svg", drawing), scale = svg.getBoundingClientRect().width / Number(svg.getAttribute("width"));
  const toggle = () => drawing.classList.toggle("actual");
  drawing.classList.toggle("fits", scale > 0.99);
  drawing.classList.toggle("actual", scale < 0.45);
  drawing.onclick = toggle;
  drawing.onkeydown = (event) => {
    if (event.key === "Enter") toggle();
  };
  const node = drawing.querySelector(".node.faulted, .node.error, .node.active")?.getBoundingClientRect();
  if (node) drawing.scrollLeft += node.x + node.width / 2 - drawing.getBoundingClientRect().x - drawing.clientWidth / 2;
}

// A hidden tab holds no stream, since a browser allows a host only a few connections.
function followInbox() {
  /** @type {EventSource | undefined} */
  let stream;
  let retry = 0;
  /** @param {number} pause */
  const followAfter = (pause) => {
    stream?.close();
    retry = setTimeout(follow, pause);
  };
  const later = () => followAfter(3000);
  const follow = () => {
    stream?.close();
    clearTimeout(retry);
    if (document.hidden) return;
    stream = new EventSource(one(HTMLElement, "[data-changes]").dataset.changes ?? "");
    stream.onerror = () => swap(location.href).then(later, later);
    stream.onmessage = () => {
      stream?.close();
      swap(location.href).then(() => followAfter(500), later);
    };
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}

// While the server does not answer, the page is marked, so that it does not pass for the present.
async function refresh() {
  if (!document.hidden) {
    const answered = await swap(location.href, AbortSignal.timeout(8000)).then(() => true, () => false);
    document.body.toggleAttribute("data-unreachable", !answered);
  }
  setTimeout(refresh, 3000);
}

/** @param {HTMLFormElement} form */
function slide(form) {
  form.addEventListener("input", latest(40, async (signal) => {
    const address = `${form.action}?${new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]))}`;
    await swap(address, signal);
    history.replaceState(history.state, "", address);
  }));
}

/** @param {HTMLElement} part Its choice decides what the rest of the page shows. */
function showChosen(part) {
  const choice = one(HTMLSelectElement, "select", part);
  choice.addEventListener("change", latest(0, async (signal) => {
    const address = `?${new URLSearchParams({[choice.name]: choice.value})}`;
    await swap(address, signal);
    history.replaceState(history.state, "", address);
  }));
}

/** @typedef {{id: string, name: string, apart: string}} Person */

/** @param {HTMLElement} picker */
function pickPeople(picker) {
  const search = one(HTMLInputElement, "input[type=text]", picker), ticks = one(HTMLElement, ".ticks", picker);
  const list = element("ul", {id: `${search.id}-list`, role: "listbox"});
  /** @type {Person[]} */
  let people = [];
  let marked = 0;
  picker.append(list);
  Object.assign(search, {role: "combobox", ariaAutoComplete: "list"}).setAttribute("aria-controls", list.id);

  /** @param {Person[]} found */
  const show = (found, mark = 0) => {
    [people, marked] = [found, mark];
    list.replaceChildren(...people.map((person, i) => element("li",
      {id: `${list.id}-${i}`, role: "option", ariaSelected: String(i === marked), onclick: () => pick(person)},
      person.name, element("span", {className: "muted"}, person.apart))));
    search.ariaExpanded = String(people.length > 0);
    search.setAttribute("aria-activedescendant", list.children[marked]?.id ?? "");
    list.children[marked]?.scrollIntoView({block: "nearest"});
  };
  /** @param {Person} person */
  const pick = (person) => {
    for (const tick of all(HTMLInputElement, "input", ticks)) {
      if (picker.dataset.picker === "person" || tick.value === person.id) tick.parentElement?.remove();
    }
    ticks.append(element("label", {}, element("input", {type: "checkbox", name: picker.dataset.name, value: person.id, checked: true}),
      person.name, element("span", {className: "muted"}, person.apart)));
    search.value = "";
    show([]);
    ticks.dispatchEvent(new Event("change", {bubbles: true}));
  };
  const suggest = latest(120, async (signal) => {
    const found = await (await fetch(`/people?${new URLSearchParams({q: search.value})}`, {signal})).json();
    if (document.activeElement === search) show(found);
  });

  search.addEventListener("input", () => {
    show([]);
    suggest();
  });
  search.addEventListener("click", suggest);
  search.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
  search.addEventListener("keydown", (event) => {
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (event.isComposing) return;
    else if (step && people.length) show(people, (marked + step + people.length) % people.length);
    else if (step) suggest();
    else if (event.key === "Escape") show([]);
    else if (event.key !== "Enter") return;
    else if (people.length) pick(people[marked]);
    event.preventDefault();
  });
  show([]);
}

/** @param {HTMLFormElement} form */
const askFirst = (form) => form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault());

// biome-ignore lint/suspicious/noDocumentCookie: The Cookie Store API is missing without TLS.
document.cookie = `flowledger_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
each(HTMLElement, ".drawing", frame);
each(HTMLElement, "[data-picker]", pickPeople);
each(HTMLFormElement, "[data-slider]", slide);
each(HTMLElement, "[data-shows]", showChosen);
each(HTMLFormElement, "[data-confirm]", askFirst);
if (document.querySelector("[data-changes]")) followInbox();
if (document.querySelector("[data-refresh]")) setTimeout(refresh, 3000);
all(HTMLElement, "[aria-invalid]")[0]?.focus();

// An admin's menu is longer than many windows.
const menu = document.getElementById("menu"), current = menu?.querySelector("li [aria-current]");
if (menu && current && current.getBoundingClientRect().bottom > innerHeight - 64) menu.scrollTop = menu.scrollHeight;
