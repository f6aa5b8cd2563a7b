import { h } from "../../lib/dom.js";
import { count, degrees } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { card, linkButton } from "../../ui/controls.js";
import { longList } from "../../ui/long_list.js";

const objectLink = (name) => h("a", { href: href("object", { name }) }, name);

/** What is wrong, and what helps. */
function wording({ confusion, few_views: few, angle_gap: gap }) {
  if (confusion) {
    const share = Math.round(100 * confusion.share_of_views);
    const problem = [
      "looks like ",
      objectLink(confusion.other_instance),
      ` in ${share}% of its views.`,
    ];
    return [problem, "Add views that show how they differ."];
  }
  if (few) {
    const problem =
      few.view_count > 0 ? `has only ${count(few.view_count, "view")}.` : "has no views.";
    return [problem, `Show it from at least ${few.recommended_count} sides.`];
  }
  const stretch = `${degrees(gap.from_degrees)} round to ${degrees(gap.to_degrees)}`;
  return [`has no views from ${stretch}.`, "Add some there."];
}

function item(advice) {
  const { instance } = advice;
  const [problem, remedy] = wording(advice);
  const text = h(
    "p",
    {},
    objectLink(instance),
    " ",
    problem,
    " ",
    h("span", { class: "muted" }, remedy),
  );
  return h("div", { class: "spread" }, text, linkButton("Add views", href("add", { instance })));
}

export function adviceCard(advice) {
  if (advice.length === 0)
    return card("Advice", h("p", { class: "muted" }, "This training found nothing to fix."));
  return card("Advice", longList(advice, item, { kind: "lines", step: 8 }));
}
