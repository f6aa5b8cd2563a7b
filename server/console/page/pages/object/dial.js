// Views around an object, as seen from above: 0° is in front, and angles grow anticlockwise.

import { fill, h, svg, trackDrag } from "../../lib/dom.js";
import { degrees } from "../../lib/format.js";
import { viewThumbnail } from "../../ui/thumbnail.js";

// In hundredths of the dial's width.
const RING_RADIUS = 33;
const ORBIT_RADIUS = 43.5;
// Thumbnails that were closer would overlap.
const MIN_ORBIT_STEP_DEGREES = 22;
const STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };

function pointAt(angle, radius) {
  const radians = (angle * Math.PI) / 180;
  return { x: 50 + radius * Math.sin(radians), y: 50 + radius * Math.cos(radians) };
}

const separation = (a, b) => 180 - Math.abs((Math.abs(a - b) % 360) - 180);

function nearest(views, angle) {
  const distance = (view) => separation(view.angle_degrees, angle);
  return views.reduce((best, view) => (distance(view) < distance(best) ? view : best));
}

function orbit(views) {
  const placed = [];
  for (const view of views) {
    const isClear = (other) =>
      separation(other.angle_degrees, view.angle_degrees) >= MIN_ORBIT_STEP_DEGREES;
    if (placed.every(isClear)) placed.push(view);
  }
  return placed.map((view) => {
    const { x, y } = pointAt(view.angle_degrees, ORBIT_RADIUS);
    return h(
      "span",
      { class: "moon", style: { left: `${x}%`, top: `${y}%` } },
      viewThumbnail(view.id),
    );
  });
}

function face(views, knob) {
  const dot = (view) => {
    const { x, y } = pointAt(view.angle_degrees, RING_RADIUS);
    return svg("circle", { class: "taught", cx: x, cy: y, r: 0.7 });
  };
  const numeral = (angle) => svg("text", pointAt(angle, RING_RADIUS - 5), degrees(angle));
  return svg(
    "svg",
    { viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("circle", { class: "ring", cx: 50, cy: 50, r: RING_RADIUS }),
    [0, 90, 180, 270].map(numeral),
    views.map(dot),
    knob,
  );
}

/** `views` have angles, in order. Returns the element, and `point`, which turns it to a view. */
export function dial(views, onChoice) {
  let current = views[0];
  const knob = svg("circle", { class: "knob", cx: 50, cy: 50 + RING_RADIUS, r: 1.9 });
  const hub = h("span", { class: "hub" });
  const choose = (view) => view !== current && onChoice(view);
  const turnTowards = (x, y) =>
    choose(nearest(views, (Math.atan2(x - 0.5, y - 0.5) * 180) / Math.PI));
  const press = (event) => {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    choose(views.at((views.indexOf(current) + STEPS[event.key]) % views.length));
  };
  const slider = { role: "slider", tabindex: 0, "aria-label": "Angle", "aria-valuemax": 360 };
  const listeners = {
    onkeydown: press,
    onpointerdown: (event) => trackDrag(element, event, turnTowards),
  };
  const element = h(
    "div",
    { class: "dial", ...slider, ...listeners },
    face(views, knob),
    orbit(views),
    hub,
  );
  const point = (view) => {
    current = view;
    knob.setAttribute("transform", `rotate(${-view.angle_degrees} 50 50)`);
    element.ariaValueNow = Math.round(view.angle_degrees);
    element.ariaValueText = degrees(view.angle_degrees);
    fill(hub, viewThumbnail(view.id));
  };
  return { element, point };
}
