// A picture on which boxes lie. They are in pixels of the upright original, as in the API.

import { preview } from "../lib/api.js";
import { h, trackDrag } from "../lib/dom.js";
import { blobImage } from "./thumbnail.js";

const SIDE = 1400;
// Of the picture's side. A smaller drag was meant as a click.
const MIN_DRAG = 0.02;
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const BOX_KEYS = "Arrow keys move the box, Shift resizes it, and Delete removes it.";

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** { jpeg, width, height } */
export const loadPicture = (file, signal) => preview(file, SIDE, signal);

export function stage(picture) {
  const style = { "--ratio": picture.width / picture.height };
  return h("div", { class: "stage", style }, blobImage(picture.jpeg, "The picture"));
}

export function placeBox(element, box, picture) {
  element.style.left = `${(100 * box.x) / picture.width}%`;
  element.style.top = `${(100 * box.y) / picture.height}%`;
  element.style.width = `${(100 * box.width) / picture.width}%`;
  element.style.height = `${(100 * box.height) / picture.height}%`;
  return element;
}

/** The box between two points that run from 0 to 1 across the picture. */
function boxBetween(from, to, picture) {
  const span = (axis, side) =>
    [from[axis], to[axis]].map((at) => Math.round(clamp(at, 0, 1) * side)).sort((a, b) => a - b);
  const [[left, right], [top, bottom]] = [span(0, picture.width), span(1, picture.height)];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

function nudged(box, [right, down], resize, picture) {
  const step = Math.ceil(KEY_STEP * Math.max(picture.width, picture.height));
  if (resize) {
    const width = clamp(box.width + right * step, step, picture.width - box.x);
    return { ...box, width, height: clamp(box.height + down * step, step, picture.height - box.y) };
  }
  const x = clamp(box.x + right * step, 0, picture.width - box.width);
  return { ...box, x, y: clamp(box.y + down * step, 0, picture.height - box.height) };
}

/** A stage on which one box is drawn, by pointer or keys. `onBox` gets it, or undefined. */
export function boxStage(picture, initialBox, onBox) {
  let box = initialBox;
  const marker = h("div", { class: "drawn-box" });
  const show = (shown) => {
    marker.hidden = !shown;
    if (shown) placeBox(marker, shown, picture);
  };
  const commit = (next) => {
    box = next;
    show(box);
    onBox(box);
  };
  const drag = (event) => {
    let start;
    let drawn;
    const move = (...point) => {
      start ??= point;
      drawn = boxBetween(start, point, picture);
      show(drawn);
    };
    const isMeant = () =>
      Math.min(drawn.width / picture.width, drawn.height / picture.height) > MIN_DRAG;
    if (event.button === 0)
      trackDrag(element, event, move, () => (isMeant() ? commit(drawn) : show(box)));
  };
  const press = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow && event.key !== "Delete" && event.key !== "Backspace") return;
    event.preventDefault();
    if (!arrow) commit(undefined);
    else if (box) commit(nudged(box, arrow, event.shiftKey, picture));
    else commit(boxBetween([0.2, 0.2], [0.8, 0.8], picture));
  };
  const element = stage(picture);
  Object.assign(element, {
    tabIndex: 0,
    role: "application",
    onpointerdown: drag,
    onkeydown: press,
  });
  element.ariaLabel = `Box around the object. ${BOX_KEYS}`;
  element.classList.add("drawable");
  element.append(marker);
  show(box);
  return element;
}
