// Zooms and pans the designer's diagram, and moves through its handles by keyboard.

import {all, each, one} from "./dom.js";

/** @type {number | undefined} Until someone zooms, the diagram fits its place as far as it stays readable. */
let chosenScale;

/** @param {HTMLElement} area */
const drawingIn = (area) => one(SVGSVGElement, "svg", area);

/** @param {HTMLElement} area */
function scaleToFit(area) {
  const {width, height} = drawingIn(area).viewBox.baseVal;
  return Math.min((area.clientWidth - 16) / width, (area.clientHeight - 16) / height, 1.2);
}

/** @param {HTMLElement} area */
const scaleOf = (area) => chosenScale ?? Math.max(scaleToFit(area), 0.85);

/** @param {HTMLElement} area */
function resize(area) {
  const drawing = drawingIn(area);
  drawing.style.width = `${drawing.viewBox.baseVal.width * scaleOf(area)}px`;
}

/**
 * Keeps the middle of the place where it is.
 * @param {HTMLElement} area
 * @param {number} scale
 */
function zoom(area, scale) {
  const before = scaleOf(area), x = area.scrollLeft + area.clientWidth / 2, y = area.scrollTop + area.clientHeight / 2;
  chosenScale = Math.min(Math.max(scale, 0.03), 2.5);
  resize(area);
  area.scrollTo((x * chosenScale) / before - area.clientWidth / 2, (y * chosenScale) / before - area.clientHeight / 2);
}

/** @param {HTMLElement} area */
function pan(area) {
  let dragged = 0;
  area.addEventListener("pointerdown", () => { dragged = 0; });
  area.addEventListener("pointermove", ({buttons, pointerType, movementX, movementY}) => {
    if (buttons !== 1 || pointerType !== "mouse") return;
    dragged += Math.abs(movementX) + Math.abs(movementY);
    area.scrollBy(-movementX, -movementY);
  });
  area.addEventListener("click", (event) => event.detail > 0 && dragged > 6 && event.stopPropagation());
  area.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(area, scaleOf(area) * Math.exp(-event.deltaY / 400));
  }, {passive: false});
}

/** @param {HTMLElement} area */
const walk = (area) => area.addEventListener("keydown", (event) => {
  const handles = all(SVGElement, ".handle", area), at = handles.findIndex((handle) => handle.matches(":focus"));
  const step = {ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1}[event.key];
  const picked = Math.max(handles.findIndex((handle) => handle.ariaPressed === "true"), 0);
  if (step && handles.length) handles[at < 0 ? picked : (at + step + handles.length) % handles.length].focus();
  else if (at >= 0 && (event.key === "Enter" || event.key === " ")) handles[at].dispatchEvent(new MouseEvent("click", {bubbles: true}));
  else return;
  event.preventDefault();
});

each(HTMLElement, ".canvas-area", (area) => {
  pan(area);
  walk(area);
  new ResizeObserver(() => resize(area)).observe(area);
  for (const button of all(HTMLElement, "[data-zoom]", area.parentElement ?? area)) {
    button.addEventListener("click", () => zoom(area, Number(button.dataset.zoom) * scaleOf(area) || scaleToFit(area)));
  }
});
each(SVGSVGElement, ".canvas-area > svg", (drawing) => {
  if (drawing.parentElement) resize(drawing.parentElement);
  drawing.querySelector("[aria-pressed=true]")?.scrollIntoView({block: "nearest", inline: "nearest"});
});
