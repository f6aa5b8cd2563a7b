// A draft's pictures, by the object that they show.

import { h } from "../../lib/dom.js";
import { compareNames, count, degrees, sentence } from "../../lib/format.js";
import { button, card, field, iconButton, textInput } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { longList } from "../../ui/long_list.js";
import { fileThumbnail } from "../../ui/thumbnail.js";
import { editPictures } from "./editor.js";

function byObject(pictures) {
  const groups = new Map();
  for (const picture of pictures) {
    const key = JSON.stringify([picture.view.instance, picture.view.category]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(picture);
  }
  return [...groups.values()].sort(([a], [b]) => compareNames(a.view.instance, b.view.instance));
}

function leaveOut(pictures, redraw) {
  for (const picture of pictures) picture.finish();
  redraw();
}

function pick(picture, group, redraw) {
  const { angle_degrees, region } = picture.view;
  const caption = angle_degrees === undefined ? picture.files.image.name : degrees(angle_degrees);
  const onclick = () => editPictures(picture, group, () => redraw(picture));
  return h(
    "button",
    {
      class: `pick ${picture.problem ? "refused" : ""}`,
      "aria-label": `Edit ${picture.path}`,
      "data-path": picture.path,
      onclick,
    },
    fileThumbnail(picture.files.image),
    region?.box && h("span", { class: "mark", title: "Has a box" }, icon("try")),
    h("small", { class: "clipped" }, caption),
  );
}

function groupCard(group, redraw) {
  const label = (key, attributes) => {
    const oninput = ({ target }) => {
      for (const picture of group) picture.edit({ [key]: target.value.trim() });
    };
    return textInput({ value: group[0].view[key], oninput, ...attributes });
  };
  const heading = h(
    "div",
    { class: "group-heading" },
    field("Name", label("instance", { placeholder: "Such as blue mug", required: true })),
    field("Category", label("category", { placeholder: "Optional" })),
    h("span", { class: "muted" }, count(group.length, "picture")),
    iconButton("Leave these pictures out", "trash", () => leaveOut(group, redraw)),
  );
  const render = (picture) => pick(picture, group, redraw);
  return card("", heading, longList(group, render, { kind: "picks", step: 24 }));
}

function problemCard(pictures, redraw) {
  const line = ({ path, problem }) => [
    h("strong", {}, path),
    h("p", { class: "muted" }, sentence(problem)),
  ];
  const drop = button("Leave them out", { onclick: () => leaveOut(pictures, redraw) });
  const title = h("h2", {}, `${count(pictures.length, "picture")} cannot be added`);
  const list = longList(pictures, line, { kind: "lines", step: 5 });
  return h("section", { class: "card troubled" }, h("div", { class: "spread" }, title, drop), list);
}

/** `redraw` is called after a change that may regroup them, with any picture that had the focus. */
export function groups(pictures, redraw) {
  const troubled = pictures.filter((picture) => picture.problem);
  const usable = byObject(pictures.filter((picture) => !picture.isUnusable));
  return [
    troubled.length > 0 && problemCard(troubled, redraw),
    longList(usable, (group) => groupCard(group, redraw), {
      kind: "stack",
      step: 20,
      endless: true,
    }),
  ];
}
