import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/** Ignores further clicks while `action` runs, and tells of its failure. */
function guarded(action) {
  return async ({ currentTarget: control }) => {
    if (control.ariaBusy === "true") return;
    control.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      if (error.name !== "AbortError") toast(sentence(error.message), "error");
    } finally {
      control.ariaBusy = "false";
    }
  };
}

/** `kind` is "primary", "danger" or "quiet". */
export function button(label, { kind = "", symbol, onclick, ...attributes } = {}) {
  const own = { type: "button", class: `button ${kind}`, onclick: onclick && guarded(onclick) };
  return h("button", { ...own, ...attributes }, symbol && icon(symbol), label);
}

export function iconButton(label, symbol, onclick) {
  return button("", { kind: "quiet square", symbol, onclick, "aria-label": label, title: label });
}

export function linkButton(label, href, { kind = "", symbol } = {}) {
  return h("a", { class: `button ${kind}`, href }, symbol && icon(symbol), label);
}

export const actions = (...buttons) => h("div", { class: "actions" }, buttons);

export function textInput(attributes) {
  const plain = { type: "text", autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  return h("input", { ...plain, ...attributes });
}

export function numberInput(attributes) {
  return h("input", { type: "number", step: "any", ...attributes });
}

/** `options` are pairs of a value and its label. */
export function select(options, chosen, attributes = {}) {
  const option = ([value, label]) =>
    h("option", { value, selected: `${value}` === `${chosen}` }, label);
  return h("select", attributes, options.map(option));
}

export function field(label, control, hint) {
  const caption = h("label", {}, h("span", {}, label), control);
  return h("div", { class: "field" }, caption, hint && h("small", {}, hint));
}

export function checkbox(label, attributes) {
  return h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);
}

/** Radio buttons in one strip. */
export function segmented(label, options, chosen, onChoice) {
  const radio = (value) =>
    h("input", {
      type: "radio",
      name: label,
      checked: value === chosen,
      onchange: () => onChoice(value),
    });
  const choices = options.map(([value, text]) => h("label", {}, radio(value), text));
  return h("div", { class: "segmented", role: "radiogroup", "aria-label": label }, choices);
}

export const badge = (text, kind = "") => h("span", { class: `badge ${kind}` }, text);

/** `kind` is "info", "success", "warning" or "error". */
export function notice(kind, text, ...buttons) {
  const symbol = { info: "info", success: "check" }[kind] ?? "warning";
  const attributes = { class: `notice ${kind}`, role: kind === "error" ? "alert" : "status" };
  return h("div", attributes, icon(symbol), h("p", {}, text), buttons);
}

export const failure = (error, ...buttons) => notice("error", sentence(error.message), buttons);

export function emptyState(symbol, title, text, ...buttons) {
  const parts = [icon(symbol), h("h2", {}, title), h("p", {}, text), actions(buttons)];
  return h("div", { class: "empty" }, parts);
}

export function pageHeader(title, subtitle, ...buttons) {
  const heading = h("div", {}, h("h1", {}, title), h("p", { class: "muted" }, subtitle));
  return h("header", { class: "page-header" }, heading, actions(buttons));
}

export const backLink = (label, href) => h("a", { class: "back", href }, icon("back"), label);

export function card(title, ...content) {
  return h("section", { class: "card" }, title && h("h2", {}, title), content);
}

/** Pairs of a name and a figure. Those without a figure are left out. */
export function figures(pairs) {
  const figure = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
  return h("dl", { class: "figures" }, pairs.filter(([, value]) => value).map(figure));
}
