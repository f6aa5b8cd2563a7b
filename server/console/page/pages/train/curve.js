import { h, svg } from "../../lib/dom.js";
import { number } from "../../lib/format.js";

const HEIGHT = 220;
const MARGIN = { left: 48, right: 12, top: 12, bottom: 26 };

/** Round values from zero to at least `highest`. */
function ticks(highest) {
  const rough = (highest || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const length = Math.max(1, Math.ceil(highest / step)) + 1;
  return Array.from({ length }, (_, index) => Number((index * step).toPrecision(6)));
}

function plot(points, width) {
  const xTicks = ticks(Math.max(4, points.at(-1).iteration));
  const yTicks = ticks(Math.max(...points.map((point) => point.objective)));
  const right = width - MARGIN.right;
  const floor = HEIGHT - MARGIN.bottom;
  const x = (iteration) => MARGIN.left + ((right - MARGIN.left) * iteration) / xTicks.at(-1);
  const y = (objective) => floor - ((floor - MARGIN.top) * objective) / yTicks.at(-1);
  const line = points.map((point) => `${x(point.iteration)},${y(point.objective)}`).join(" ");
  const [first, last] = [points[0], points.at(-1)];
  return [
    yTicks.map((tick) => [
      svg("line", { x1: MARGIN.left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { class: "level", x: MARGIN.left - 8, y: y(tick) }, `${tick}`),
    ]),
    xTicks.map((tick) => svg("text", { x: x(tick), y: HEIGHT - 8 }, number(tick))),
    svg("polygon", {
      points: `${x(first.iteration)},${floor} ${line} ${x(last.iteration)},${floor}`,
    }),
    svg("polyline", { points: line }),
    svg("circle", { cx: x(last.iteration), cy: y(last.objective), r: 4 }),
  ];
}

/** The objective over the gradient steps, `width` pixels wide. There is at least one point. */
export function curve(points, width) {
  const [first, last] = [points[0], points.at(-1)].map((point) => point.objective.toPrecision(3));
  const attributes = {
    viewBox: `0 0 ${width} ${HEIGHT}`,
    role: "img",
    "aria-label": `The objective, from ${first} to ${last}`,
  };
  const caption = h(
    "figcaption",
    { class: "muted" },
    "Objective by gradient step. Lower is better.",
  );
  return h("figure", { class: "curve" }, caption, svg("svg", attributes, plot(points, width)));
}
