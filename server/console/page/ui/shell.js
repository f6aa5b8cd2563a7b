// What surrounds every page: the navigation, and the state of the server.

import { session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { href } from "../lib/router.js";
import { onStatus, server } from "../lib/status.js";
import { button, notice } from "./controls.js";
import { icon } from "./icons.js";
import { toasts } from "./toast.js";

const SECTIONS = {
  objects: "Objects",
  add: "Add",
  train: "Train",
  try: "Try",
  versions: "Versions",
};

export const brand = () =>
  h("span", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), "whatsit");

function navigation() {
  const link = ([name, label]) => {
    const element = h("a", { href: href(name) }, icon(name), label);
    addEventListener("section", ({ detail }) => {
      element.ariaCurrent = detail === name ? "page" : null;
    });
    return element;
  };
  return h("nav", { "aria-label": "Pages" }, Object.entries(SECTIONS).map(link));
}

/** A colour and a few words. */
function summary({ status, isReachable }) {
  if (!isReachable) return ["error", "Server unreachable"];
  if (status.training)
    return ["busy", `Training, ${Math.round(100 * status.training.fraction_done)}%`];
  if (status.needs_training) return ["warning", "Needs training"];
  if (!status.model_version) return ["idle", "No version serving"];
  return ["success", `Serving version ${status.model_version}${status.pinned ? ", pinned" : ""}`];
}

/** Replaces the content only when `describe` gives something new, which keeps it quiet to hear. */
function following(element, describe, render) {
  let shown;
  onStatus(() => {
    const state = describe(server);
    if (JSON.stringify(state) !== shown) fill(element, render(state));
    shown = JSON.stringify(state);
  });
  return element;
}

function account() {
  const signOut = () => {
    session.token = "";
    location.reload();
  };
  if (!session.token) return null;
  const name = h("span", { class: "clipped" }, session.name);
  return h(
    "div",
    { class: "account" },
    name,
    button("Sign out", { kind: "quiet", onclick: signOut }),
  );
}

export function shell(main) {
  const state = following(h("p", { class: "state" }), summary, ([kind, text]) => [
    h("span", { class: `dot ${kind}` }),
    text,
  ]);
  const warnings = following(
    h("div", { class: "warnings stack" }),
    ({ status }) => status?.warnings ?? [],
    (texts) => texts.map((text) => notice("warning", sentence(text))),
  );
  return [
    h("header", { class: "sidebar" }, brand(), navigation(), state, account()),
    h("div", { class: "content" }, warnings, main),
    toasts,
  ];
}
