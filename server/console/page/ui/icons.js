import { svg } from "../lib/dom.js";

// Strokes on a grid of 24.
const PATHS = {
  add: "M12 5v14M5 12h14",
  back: "M15 5l-7 7 7 7",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  folder: "M3 6h6l2 2.5h10V19H3z",
  info: "M12 3a9 9 0 100 18 9 9 0 000-18M12 11v5M12 8v.01",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 018 0v3",
  next: "M9 5l7 7-7 7",
  objects: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  picture: "M3 5h18v14H3zM3 16l5-5 4 4 3-3 6 6M15.5 8.5v.01",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13M15.5 15.5L20 20",
  tag: "M4 4h8l8 8-8 8-8-8zM8.5 8.5v.01",
  train: "M4 4v16h16M8 6c1 7 4 10 12 10",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  try: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5",
  versions: "M12 4l9 4.5-9 4.5-9-4.5zM3 12.5l9 4.5 9-4.5M3 16.5l9 4.5 9-4.5",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.01",
};

export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
