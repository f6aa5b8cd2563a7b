import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { compareNames, date, duration, megabytes, number, percent } from "../lib/format.js";
import { listModels, METHODS, ORIGINS } from "../lib/models.js";
import { href } from "../lib/router.js";
import { backLink, card, linkButton, pageHeader, select } from "../ui/controls.js";
import { longList } from "../ui/long_list.js";

const ROWS = {
  Made: (model) => date(model.create_time),
  How: (model) => ORIGINS[model.origin],
  Method: (model) => METHODS[model.settings?.method] ?? METHODS.TREE,
  Objects: (model) => number(model.object_count),
  Views: (model) => number(model.view_count),
  "Validation accuracy": ({ validation_accuracy: value }) => value !== undefined && percent(value),
  Objective: (model) => model.objective?.toPrecision(3),
  "Training time": (model) => model.training_duration && duration(model.training_duration),
  Size: (model) => megabytes(model.size_bytes),
  Labels: (model) => model.labels.join(", "),
};

function table(sides, models, versions) {
  const choices = models.map(({ version, active }) => [
    version,
    `${version}${active ? " · active" : ""}`,
  ]);
  const heading = ([key, version], index) => {
    const onchange = ({ target }) =>
      location.replace(href("compare", { ...versions, [key]: target.value }));
    return h(
      "th",
      { scope: "col" },
      select(choices, version, { onchange, "aria-label": `Side ${index + 1}` }),
    );
  };
  const row = ([name, describe]) => {
    const [left, right] = sides.map(({ model }) => describe(model) || "–");
    const cells = [h("th", { scope: "row" }, name), h("td", {}, left), h("td", {}, right)];
    return h("tr", { class: left === right ? "" : "differs" }, cells);
  };
  return h(
    "table",
    { class: "comparison" },
    h(
      "thead",
      {},
      h("tr", {}, h("th", { scope: "row" }, "Version"), Object.entries(versions).map(heading)),
    ),
    h("tbody", {}, Object.entries(ROWS).map(row)),
  );
}

function onlyIn(side, other) {
  const shared = new Set(other.objects.map((object) => object.id));
  const names = side.objects.filter(({ id }) => !shared.has(id)).map(({ instance }) => instance);
  const link = (name) => h("a", { class: "badge", href: href("object", { name }) }, name);
  const list =
    names.length > 0
      ? longList(names.sort(compareNames), link, { kind: "actions", step: 60 })
      : h("p", { class: "muted" }, "No object that the other lacks.");
  return card(`Only version ${side.model.version} knows`, list);
}

export async function comparePage({ a, b }, signal) {
  const details = (model) => call("GetModel", { model }, signal);
  const [models, left, right] = await Promise.all([listModels(signal), details(a), details(b)]);
  const tryBoth = linkButton("Try a picture on both", href("try", { model: a, other: b }), {
    symbol: "try",
  });
  return [
    backLink("Versions", href("versions")),
    pageHeader(
      "Compare versions",
      "Each is validated on its own objects, so try a picture too.",
      tryBoth,
    ),
    card("", table([left, right], models, { a, b })),
    h("div", { class: "columns" }, onlyIn(left, right), onlyIn(right, left)),
  ];
}
