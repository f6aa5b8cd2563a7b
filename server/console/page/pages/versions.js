import { call, session } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, date, percent } from "../lib/format.js";
import { listModels, ORIGINS } from "../lib/models.js";
import { href, refresh } from "../lib/router.js";
import { updateStatus } from "../lib/status.js";
import {
  actions,
  badge,
  button,
  card,
  emptyState,
  field,
  iconButton,
  linkButton,
  notice,
  pageHeader,
  textInput,
} from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";

async function change(method, request, news) {
  await call(method, request);
  toast(news);
  await Promise.all([updateStatus(), refresh()]);
}

function activate(version, verb) {
  const effect = `Every robot gets its answers from version ${version} at once. It stays pinned: new trainings do not replace it until you unpin it.`;
  ask({
    title: `${verb} version ${version}?`,
    content: h("p", {}, effect),
    verb: verb.replace(" to", ""),
    action: () =>
      change("ActivateModel", { model: `${version}` }, `Version ${version} is serving.`),
  });
}

function addLabel(version) {
  const input = textInput({ required: true, placeholder: "Such as stable" });
  ask({
    title: `Label version ${version}`,
    content: field(
      "Label",
      input,
      "Robots can ask for a label. It moves here from any other version.",
    ),
    verb: "Save",
    action: () =>
      change("LabelModel", { model: `${version}`, label: input.value.trim() }, "Labelled."),
  });
}

function removeLabel(label) {
  ask({
    title: "Remove this label?",
    content: h("p", {}, `A robot that asks for “${label}” will get an error.`),
    verb: "Remove",
    kind: "danger",
    action: () => change("DeleteLabel", { label }, "Removed the label."),
  });
}

function deleteVersion(version) {
  ask({
    title: `Delete version ${version}?`,
    content: h("p", {}, "You can no longer roll back to it. Objects and their pictures stay."),
    verb: "Delete",
    kind: "danger",
    action: () => change("DeleteModel", { model: `${version}` }, `Deleted version ${version}.`),
  });
}

function labelBadge(label) {
  if (!session.isOperator) return badge(label);
  const attributes = {
    class: "badge",
    "aria-label": `Remove the label ${label}`,
    onclick: () => removeLabel(label),
  };
  return h("button", attributes, `${label} ×`);
}

function tools({ version, active }, serving) {
  const verb = version < serving?.version ? "Roll back to" : "Activate";
  const label = {
    "aria-label": `${verb} version ${version}`,
    onclick: () => activate(version, verb),
  };
  const remove = iconButton(`Delete version ${version}`, "trash", () => deleteVersion(version));
  remove.disabled = active;
  return [
    !active && button(verb.replace(" to", ""), label),
    iconButton(`Label version ${version}`, "tag", () => addLabel(version)),
    remove,
  ];
}

function row(model, serving) {
  const { version, active, pinned, labels, validation_accuracy: accuracy } = model;
  const badges = [
    active && badge(pinned ? "Active, pinned" : "Active", "success"),
    labels.map(labelBadge),
  ];
  const comparison = serving && href("compare", { a: version, b: serving.version });
  return h(
    "li",
    { class: "version" },
    h(
      "div",
      {},
      h("h2", {}, `Version ${version}`, badges),
      h("small", {}, `${ORIGINS[model.origin]} · ${date(model.create_time)}`),
    ),
    h(
      "div",
      {},
      h("p", {}, count(model.object_count, "object")),
      h("small", {}, count(model.view_count, "view")),
    ),
    h(
      "div",
      {},
      h("p", {}, accuracy === undefined ? "Accuracy" : percent(accuracy)),
      h("small", {}, accuracy === undefined ? "not measured" : "on validation"),
    ),
    actions(
      !active && comparison && linkButton("Compare", comparison),
      session.isOperator && tools(model, serving),
    ),
  );
}

function pinNotice({ version }, newest) {
  const unpin = () =>
    change("ActivateModel", { model: "latest" }, `Version ${newest.version} is serving.`);
  const text = `Version ${version} is pinned, so new trainings do not replace it.`;
  return notice(
    "info",
    text,
    session.isOperator && button("Unpin and serve the newest", { onclick: unpin }),
  );
}

export async function versionsPage(_parameters, signal) {
  const header = pageHeader("Versions", "One is active, and answers your robots.");
  const models = await listModels(signal);
  if (models.length === 0) {
    const next =
      session.isOperator && linkButton("Go to training", href("train"), { kind: "primary" });
    const why =
      "Each training makes one. You can compare them here, and go back to an earlier one.";
    return [header, emptyState("versions", "No versions yet", why, next)];
  }
  const serving = models.find((model) => model.active);
  return [
    header,
    serving?.pinned && pinNotice(serving, models[0]),
    !serving && notice("warning", "No version is active, so robots get no answers."),
    card(
      "",
      h(
        "ol",
        { class: "lines" },
        models.map((model) => row(model, serving)),
      ),
    ),
  ];
}
