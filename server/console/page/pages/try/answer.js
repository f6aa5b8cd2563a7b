import { h } from "../../lib/dom.js";
import { degrees, percent, sentence } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { badge, card, figures, notice } from "../../ui/controls.js";
import { blankThumbnail, viewThumbnail } from "../../ui/thumbnail.js";

const LEVELS = { CATEGORY: "Category", INSTANCE: "Object", VIEW: "View", POSE: "Pose" };

export const headline = ({ instance, category }) =>
  instance ?? (category ? `Unknown ${category}` : "Unknown");

function candidateRow({ instance, angle_degrees, confidence, best_view_id }) {
  const angle = angle_degrees !== undefined && h("small", {}, `at ${degrees(angle_degrees)}`);
  return h(
    "a",
    { class: "candidate", href: href("object", { name: instance, view: best_view_id }) },
    best_view_id ? viewThumbnail(best_view_id) : blankThumbnail(),
    h("span", { class: "clipped" }, instance, " ", angle),
    h("span", { class: "score" }, percent(confidence)),
    h("progress", { value: confidence, "aria-hidden": "true" }),
  );
}

function pathStep({ level, score, angle_degrees }, candidate) {
  const name = { CATEGORY: candidate.category ?? "None", INSTANCE: candidate.instance }[level];
  const value = name ?? (angle_degrees === undefined ? "No angle" : degrees(angle_degrees));
  const parts = [
    h("small", {}, LEVELS[level]),
    h("span", { class: "clipped" }, value),
    h("span", { class: "score" }, score.toFixed(2)),
  ];
  return h("li", {}, parts);
}

function facts(object) {
  const {
    instance,
    category,
    confidence,
    angle_degrees: angle,
    angle_stddev_degrees: spread,
  } = object;
  const doubt = spread === undefined ? "" : ` ± ${Math.max(1, Math.round(spread))}°`;
  if (!instance) {
    const why = category
      ? "The category is clear, but not which object this is."
      : "No taught object matches well enough to be named.";
    return h("p", { class: "muted" }, why);
  }
  return figures([
    ["Confidence", percent(confidence)],
    ["Angle", angle !== undefined && `${degrees(angle)}${doubt}`],
    ["Looks the same at", object.alternative_angles_degrees.slice(0, 3).map(degrees).join(", ")],
  ]);
}

/** A RecognizedObject. In a scene it has a `tag`, as on the picture. */
export function answerCard(object, tag, isFolded) {
  if (object.failure) return notice("warning", sentence(object.failure));
  const { candidates, path } = object;
  const title = h(
    "h2",
    { class: "verdict" },
    tag && badge(tag, object.instance ? "known" : "unknown"),
    headline(object),
  );
  const reasons = [
    h("h3", {}, "Candidates"),
    h(
      "ol",
      {},
      candidates.map((candidate) => h("li", {}, candidateRow(candidate))),
    ),
    path.length > 0 && [
      h("h3", {}, "Path down the tree"),
      h(
        "ol",
        { class: "path" },
        path.map((step) => pathStep(step, candidates[0])),
      ),
    ],
  ];
  const folded = () =>
    h(
      "details",
      {},
      h("summary", {}, "Candidates and path"),
      h("div", { class: "stack" }, reasons),
    );
  const category = object.instance && object.category && badge(object.category);
  return card(
    "",
    h("div", { class: "spread" }, title, category),
    facts(object),
    isFolded ? folded() : reasons,
  );
}
