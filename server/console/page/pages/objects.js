import { listAll, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { compareNames, count, number } from "../lib/format.js";
import { href, remember } from "../lib/router.js";
import { emptyState, linkButton, pageHeader, select, textInput } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { longList } from "../ui/long_list.js";
import { objectThumbnail } from "../ui/thumbnail.js";

const ORDERS = {
  name: ["By name", (a, b) => compareNames(a.instance, b.instance)],
  newest: ["Newest first", (a, b) => Date.parse(b.create_time) - Date.parse(a.create_time)],
  views: ["Fewest views first", (a, b) => a.view_count - b.view_count],
};

/** Without case and accents. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

const addButton = () =>
  session.isOperator && linkButton("Add pictures", href("add"), { kind: "primary", symbol: "add" });

function tile(object) {
  const details = [object.category, count(object.view_count, "view")].filter(Boolean);
  return h(
    "a",
    { class: "tile", href: href("object", { name: object.instance }), title: object.instance },
    objectThumbnail(object),
    h("strong", { class: "clipped" }, object.instance),
    h("small", { class: "clipped" }, details.join(" · ")),
  );
}

function matching(objects, { q, category }) {
  const words = folded(q).split(/\s+/);
  return objects
    .filter((object) => !category || object.category === category)
    .filter((object) => words.every((word) => object.searchText.includes(word)));
}

function toolbar(objects, filter, onChange, signal) {
  const bound = (key, label) => ({
    "aria-label": label,
    oninput: (event) => onChange({ [key]: event.target.value }),
  });
  const categories = [...new Set(objects.map((object) => object.category))].filter(Boolean);
  const choices = categories.sort(compareNames).map((name) => [name, name]);
  const orders = Object.entries(ORDERS).map(([key, [label]]) => [key, label]);
  const search = textInput({
    type: "search",
    placeholder: "Search",
    value: filter.q,
    ...bound("q", "Search"),
  });
  const jumpToSearch = (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  };
  addEventListener("keydown", jumpToSearch, { signal });
  return h(
    "div",
    { class: "toolbar" },
    h("div", { class: "search" }, icon("search"), search, h("kbd", {}, "/")),
    select([["", "All categories"], ...choices], filter.category, bound("category", "Category")),
    select(orders, filter.order, bound("order", "Order")),
  );
}

function browser(objects, filter, signal) {
  const tally = h("span", { role: "status" });
  const results = h("div");
  const show = (change) => {
    remember("objects", Object.assign(filter, change));
    if ("order" in change) objects.sort((ORDERS[filter.order] ?? ORDERS.name)[1]);
    const found = matching(objects, filter);
    const all = count(objects.length, "object");
    tally.textContent = found.length === objects.length ? all : `${number(found.length)} of ${all}`;
    fill(
      results,
      found.length > 0
        ? longList(found, tile, { kind: "tiles", step: 60, endless: true })
        : emptyState("search", "Nothing matches", "Try fewer letters, or another category."),
    );
  };
  show(filter);
  return [
    pageHeader("Objects", tally, addButton()),
    toolbar(objects, filter, show, signal),
    results,
  ];
}

export async function objectsPage({ q = "", category = "", order = "" }, signal) {
  const objects = await listAll("ListObjects", "objects", {}, signal);
  for (const object of objects) object.searchText = folded(`${object.instance} ${object.category}`);
  if (objects.length > 0) return browser(objects, { q, category, order }, signal);
  const how =
    "Show whatsit about a dozen pictures of an object, from all round. After a short training, every robot can recognise it.";
  return [
    pageHeader("Objects", "What your robots can recognise."),
    emptyState("objects", "No objects yet", how, addButton()),
  ];
}
