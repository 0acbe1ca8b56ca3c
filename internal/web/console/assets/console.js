// Every page works without this script. It makes them live, and never makes markup of a person's text.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector, root = document) => root.querySelector(selector);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// latest makes a task of which each call cancels the one before, and waits for a pause in the calls.
function latest(pause, task) {
  let running, timer;
  return () => {
    running?.abort();
    clearTimeout(timer);
    const {signal} = (running = new AbortController());
    timer = setTimeout(() => task(signal).catch((error) => signal.aborted || console.warn(error)), pause);
  };
}

// swap fetches a page, and puts its parts marked data-swap in the place of this one's.
async function swap(address, signal) {
  const answer = await fetch(address, {signal});
  if (answer.redirected) return location.assign(address);
  if (!answer.ok) throw new Error(`${address}: ${answer.status}`);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of all("[data-swap]", page)) {
    const old = document.getElementById(part.id);
    if (!old || old.isEqualNode(part)) continue;
    const focused = old.contains(document.activeElement) && document.activeElement.getAttribute("href");
    old.replaceWith(part);
    all("a", part).find((link) => link.getAttribute("href") === focused)?.focus();
    all(".drawing", part).forEach(frame);
  }
}

// frame lets a diagram that had to shrink be seen at its own size, and scrolls to where it waits.
function frame(drawing) {
  const svg = one("svg", drawing), scale = svg.getBoundingClientRect().width / svg.getAttribute("width");
  const toggle = () => drawing.classList.toggle("actual");
  drawing.classList.toggle("fits", scale > 0.99);
  drawing.classList.toggle("actual", scale < 0.45);
  drawing.onclick = toggle;
  drawing.onkeydown = (event) => event.key === "Enter" && toggle();
  const node = one(".node.faulted, .node.error, .node.active", drawing)?.getBoundingClientRect();
  if (node) drawing.scrollLeft += node.x + node.width / 2 - drawing.getBoundingClientRect().x - drawing.clientWidth / 2;
}

// A hidden tab holds no stream, since a browser allows a host only a few connections.
function followInbox() {
  let stream, retry;
  const follow = () => {
    stream?.close();
    clearTimeout(retry);
    if (document.hidden) return;
    const later = () => {
      stream.close();
      retry = setTimeout(follow, 3000);
    };
    stream = new EventSource(one("[data-changes]").dataset.changes);
    stream.onerror = () => swap(location.href).then(later, later);
    stream.onmessage = () => {
      stream.close();
      swap(location.href).then(() => (retry = setTimeout(follow, 500)), later);
    };
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}

function slide(form) {
  form.addEventListener("input", latest(40, async (signal) => {
    const address = `${form.action}?${new URLSearchParams(new FormData(form))}`;
    await swap(address, signal);
    history.replaceState(null, "", address);
  }));
}

function pickPeople(picker) {
  const search = one("input[type=text]", picker), ticks = one(".ticks", picker);
  const list = element("ul", {id: `${search.id}-list`, role: "listbox"});
  let people = [], marked = 0;
  picker.append(list);
  Object.assign(search, {role: "combobox", ariaAutoComplete: "list"}).setAttribute("aria-controls", list.id);

  const show = (found, mark = 0) => {
    [people, marked] = [found, mark];
    list.replaceChildren(...people.map((person, i) => element("li",
      {id: `${list.id}-${i}`, role: "option", ariaSelected: String(i === marked), onclick: () => pick(person)},
      person.name, element("span", {className: "muted"}, person.id))));
    search.ariaExpanded = String(people.length > 0);
    search.setAttribute("aria-activedescendant", list.children[marked]?.id ?? "");
  };
  const pick = (person) => {
    for (const tick of all("input", ticks)) {
      if (picker.dataset.picker === "person" || tick.value === person.id) tick.parentElement.remove();
    }
    ticks.append(element("label", {}, element("input", {type: "checkbox", name: picker.dataset.name, value: person.id, checked: true}), person.name));
    search.value = "";
    show([]);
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

function edit(form) {
  const {source, file} = form.elements, numbers = one(".source pre", form), preview = one("#preview");
  let unsaved = "unsaved" in form.dataset;

  const number = () => (numbers.textContent = source.value.split("\n").map((_, i) => i + 1).join("\n"));
  const goTo = (line) => {
    const lines = source.value.split("\n"), start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    source.focus();
    source.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    source.scrollTop = (line - 5) * parseFloat(getComputedStyle(source).lineHeight);
  };
  const linkLines = () => all("[data-source-line]", preview).forEach((place) => place.replaceWith(
    element("button", {type: "button", className: "place", onclick: () => goTo(+place.dataset.sourceLine)}, place.textContent)));
  const redraw = latest(300, async (signal) => {
    const answer = await fetch("/preview", {method: "POST", body: new URLSearchParams({definition: form.dataset.editor, source: source.value}), signal});
    if (!answer.ok) return;
    const drawn = one("section:has(.drawing)", preview);
    preview.innerHTML = await answer.text();
    // Half-typed source often cannot be read. The last drawing stays, so that the pane does not jump.
    if (drawn && !one(".drawing", preview)) preview.prepend(drawn);
    all(".drawing", preview).forEach(frame);
    linkLines();
  });
  const changed = () => {
    unsaved = true;
    number();
    redraw();
  };

  source.addEventListener("input", changed);
  source.addEventListener("scroll", () => (numbers.scrollTop = source.scrollTop));
  file.addEventListener("change", async () => {
    try {
      source.value = new TextDecoder("utf-8", {fatal: true}).decode(await file.files[0].arrayBuffer());
      file.value = "";
      changed();
    } catch {
      // A file in another encoding is sent as it is, for the server to read.
    }
  });
  form.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  number();
  linkLines();
}

document.cookie = `flowledger_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
all(".drawing").forEach(frame);
all("[data-picker]").forEach(pickPeople);
all("[data-editor]").forEach(edit);
all("[data-slider]").forEach(slide);
all("[data-confirm]").forEach((form) => form.addEventListener("submit", (event) => confirm(form.dataset.confirm) || event.preventDefault()));
if (one("[data-changes]")) followInbox();
if (one("[data-refresh]")) setInterval(latest(0, async (signal) => document.hidden || swap(location.href, signal)), 3000);
one("[aria-invalid]")?.focus();
