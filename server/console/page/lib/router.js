// The address after # names a page and its parameters: #/object?name=mug.

import { button, emptyState, linkButton } from "../ui/controls.js";
import { session } from "./api.js";
import { fill } from "./dom.js";
import { sentence } from "./format.js";

let main;
let pages;
let visit = new AbortController();

export function href(page, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${page}?${query}`.replace(/\?$/, "");
}

/** Makes the address fit what the page shows, without a step in the history. */
export function remember(page, parameters) {
  history.replaceState(null, "", href(page, parameters));
}

function currentPlace() {
  const [path, query] = location.hash.slice(2).split("?");
  const name = Object.hasOwn(pages, path) ? path : "objects";
  return { name, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

function failurePage(error) {
  if (error.code === "NOT_FOUND") {
    const back = linkButton("Go to the objects", href("objects"));
    return emptyState("search", "Not found", sentence(error.message), back);
  }
  const again = button("Try again", { onclick: refresh });
  return emptyState("warning", "This page could not be loaded", sentence(error.message), again);
}

function renderPage(page, parameters, signal) {
  if (!page.forOperators || session.isOperator) return page.render(parameters, signal);
  const why = `${session.name} has the role of a robot, which may look and try but not teach.`;
  return emptyState("lock", "This is for operators", why);
}

/** Draws the current page again, from fresh data. */
export async function refresh() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const { name, parameters } = currentPlace();
  dispatchEvent(new CustomEvent("section", { detail: pages[name].section ?? name }));
  main.ariaBusy = "true";
  const content = await Promise.resolve()
    .then(() => renderPage(pages[name], parameters, signal))
    .catch(failurePage);
  if (signal.aborted) return;
  main.ariaBusy = "false";
  fill(main, content).focus({ preventScroll: true });
  document.title = `${main.querySelector("h1, h2").textContent} · whatsit`;
}

/** A page's `render` takes its parameters and a signal that aborts when it is left. */
export function startRouter(element, table) {
  main = element;
  pages = table;
  addEventListener("hashchange", async () => {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    await refresh();
    scrollTo(0, 0);
  });
  refresh();
}
