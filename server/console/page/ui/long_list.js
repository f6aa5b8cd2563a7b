import { h } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { button } from "./controls.js";

/**
 * A list that makes its items `step` at a time, so that thousands cost no more than a screenful.
 * More come with a button or, if it is `endless`, as the end scrolls near.
 */
export function longList(items, render, { kind, step, endless = false }) {
  const list = h("ul", { class: kind });
  const grow = () => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + step).map((item) => h("li", {}, render(item))));
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${number(left)})`;
    more.hidden = left === 0;
  };
  const growAndFocus = () => {
    const firstNew = list.childElementCount;
    grow();
    list.children[firstNew].querySelector("a, button, input")?.focus();
  };
  const more = button("", { kind: "quiet more", onclick: growAndFocus });
  grow();
  if (endless) {
    const onSight = (changes) => changes.at(-1).isIntersecting && grow();
    new IntersectionObserver(onSight, { rootMargin: "600px" }).observe(more);
  }
  return h("div", {}, list, more);
}
