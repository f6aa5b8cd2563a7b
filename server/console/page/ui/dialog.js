import { fill, h } from "../lib/dom.js";
import { actions, button, failure, iconButton } from "./controls.js";

/** Shows a modal dialog, which removes itself when it is closed. */
export function openDialog(title, content, kind = "") {
  const close = iconButton("Close", "close", () => dialog.close());
  const dialog = h(
    "dialog",
    { class: kind, "aria-label": title, onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), close),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A form that shows the failure of `onSubmit` above its buttons. */
export function form(content, buttons, onSubmit) {
  const problem = h("div");
  const submit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    fill(problem);
    await onSubmit().catch((error) => fill(problem, failure(error)));
    element.ariaBusy = "false";
  };
  const element = h(
    "form",
    { class: "stack", onsubmit: submit },
    content,
    problem,
    actions(buttons),
  );
  return element;
}

/** Asks before it runs `action`, and stays open if that fails. */
export function ask({ title, content, verb, kind = "primary", action }) {
  const cancel = button("Cancel", { onclick: () => dialog.close() });
  const question = form(content, [cancel, button(verb, { kind, type: "submit" })], async () => {
    await action();
    dialog.close();
  });
  const dialog = openDialog(title, question);
  (dialog.querySelector("input") ?? cancel).focus();
}
