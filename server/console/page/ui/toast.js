import { h } from "../lib/dom.js";

const SECONDS = { info: 4, error: 10 };

/** It has to be in the page before its news, or screen readers miss them. */
export const toasts = h("div", { class: "toasts", "aria-live": "polite" });

export function toast(text, kind = "info") {
  const element = h("p", { class: `toast ${kind}` }, text);
  toasts.replaceChildren(element);
  setTimeout(() => element.remove(), 1000 * SECONDS[kind]);
}
