import { call, listAll, session } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count, date, degrees } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import {
  actions,
  backLink,
  button,
  card,
  emptyState,
  figures,
  iconButton,
  linkButton,
  pageHeader,
} from "../../ui/controls.js";
import { longList } from "../../ui/long_list.js";
import { viewThumbnail } from "../../ui/thumbnail.js";
import { dial } from "./dial.js";
import { deleteObject, deleteView, editObject, editView } from "./edits.js";

// Views whose elevations round to the same multiple of this share a dial.
const RING_DEGREES = 15;

const hasAngle = (view) => view.angle_degrees !== undefined;
const ringOf = (view) => Math.round((view.elevation_degrees ?? 0) / RING_DEGREES);
const byViewpoint = (a, b) =>
  ringOf(a) - ringOf(b) || (a.angle_degrees ?? 360) - (b.angle_degrees ?? 360);

function header(object) {
  const facts = [
    object.category,
    count(object.view_count, "view"),
    `added ${date(object.create_time)}`,
  ];
  const tools = [
    linkButton("Add views", href("add", { instance: object.instance }), { symbol: "add" }),
    button("Edit labels", { symbol: "edit", onclick: () => editObject(object) }),
    iconButton("Delete the object", "trash", () => deleteObject(object)),
  ];
  const subtitle = facts.filter(Boolean).join(" · ");
  return [
    backLink("Objects", href("objects")),
    pageHeader(object.instance, subtitle, session.isOperator && tools),
  ];
}

function details(view) {
  const box = view.region?.box;
  const tools = actions(
    button("Edit view", { symbol: "edit", onclick: () => editView(view) }),
    iconButton("Delete the view", "trash", () => deleteView(view)),
  );
  const facts = figures([
    ["Angle", hasAngle(view) ? degrees(view.angle_degrees) : "Not known"],
    ["Elevation", view.elevation_degrees !== undefined && degrees(view.elevation_degrees)],
    ["Box", box && `${box.width} × ${box.height}`],
  ]);
  return [facts, session.isOperator && tools];
}

/** Shows a view on the dial of its ring or, if it has no angle, alone. */
function showcase(views, onChoice) {
  const element = h("div");
  const dials = new Map();
  const show = (view) => {
    if (!hasAngle(view))
      return fill(element, h("div", { class: "portrait" }, viewThumbnail(view.id)));
    const ring = ringOf(view);
    const isOnRing = (other) => hasAngle(other) && ringOf(other) === ring;
    if (!dials.has(ring)) dials.set(ring, dial(views.filter(isOnRing), onChoice));
    const turned = dials.get(ring);
    turned.point(view);
    if (!turned.element.parentNode) fill(element, turned.element);
  };
  return { element, show };
}

function gallery(views, initial) {
  let chosen = initial;
  const buttons = new Map();
  const caption = h("div", { class: "spread" });
  const choose = (view) => {
    buttons.get(chosen)?.setAttribute("aria-pressed", false);
    buttons.get(view)?.setAttribute("aria-pressed", true);
    chosen = view;
    large.show(view);
    fill(caption, details(view));
  };
  const large = showcase(views, choose);
  const pick = (view) => {
    const label = hasAngle(view) ? degrees(view.angle_degrees) : `View ${views.indexOf(view) + 1}`;
    const onclick = () => {
      choose(view);
      large.element.scrollIntoView({ block: "nearest" });
    };
    const attributes = { class: "pick", "aria-pressed": `${view === chosen}`, onclick };
    buttons.set(view, h("button", attributes, viewThumbnail(view.id), h("small", {}, label)));
    return buttons.get(view);
  };
  choose(initial);
  const list = longList(views, pick, { kind: "picks", step: 72 });
  return h("div", { class: "columns" }, card("", large.element, caption), card("Views", list));
}

export async function objectPage({ name = "", view: viewId }, signal) {
  const object = await call("GetObject", { instance: name }, signal);
  const views = (await listAll("ListViews", "views", { instance: name }, signal)).sort(byViewpoint);
  if (views.length === 0) {
    const why =
      "It came with an imported model. Add views of it, or the next training leaves it out.";
    return [header(object), emptyState("picture", "No views here", why)];
  }
  return [header(object), gallery(views, views.find((view) => view.id === viewId) ?? views[0])];
}
