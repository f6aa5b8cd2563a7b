// Small pictures, fetched only while they are near the screen.

import { post, preview } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { icon } from "./icons.js";

// Of a browser's six connections, two stay free for all else.
const MAX_LOADING = 4;
const MAX_CACHED = 2000;
const FILE_SIDE = 240;

const cache = new Map();
const jobs = new WeakMap();
const waiting = new Set();
const loading = new Map();

const observer = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting) waiting.add(target);
      else waiting.delete(target);
    }
    startJobs();
  },
  { rootMargin: "300px" },
);

export function blobImage(blob, alt = "") {
  const url = URL.createObjectURL(blob);
  return h("img", { src: url, alt, draggable: "false", onload: () => URL.revokeObjectURL(url) });
}

function remember(key, jpeg) {
  cache.set(key, jpeg);
  if (cache.size > MAX_CACHED) cache.delete(cache.keys().next().value);
  return jpeg;
}

/** Frames that show the same picture share one request. */
function fetchOnce({ key, load }) {
  if (cache.has(key)) return Promise.resolve(cache.get(key));
  if (!loading.has(key)) {
    const finish = () => {
      loading.delete(key);
      startJobs();
    };
    loading.set(
      key,
      load()
        .then((jpeg) => remember(key, jpeg))
        .finally(finish),
    );
  }
  return loading.get(key);
}

function startJobs() {
  for (const frame of waiting) {
    const job = jobs.get(frame);
    if (loading.size >= MAX_LOADING && !loading.has(job.key) && !cache.has(job.key)) continue;
    waiting.delete(frame);
    observer.unobserve(frame);
    fetchOnce(job).then(
      (jpeg) => fill(frame, blobImage(jpeg)),
      (error) => fill(frame, icon("picture")).setAttribute("title", error.message),
    );
  }
}

function thumbnail(key, load) {
  const frame = h("span", { class: "thumbnail" });
  if (cache.has(key)) return fill(frame, blobImage(cache.get(key)));
  jobs.set(frame, { key, load });
  observer.observe(frame);
  return frame;
}

async function stored(query) {
  return (await post(`console/Thumbnail?${new URLSearchParams(query)}`)).blob();
}

export const blankThumbnail = () => h("span", { class: "thumbnail" }, icon("picture"));

export const viewThumbnail = (id) => thumbnail(id, () => stored({ view: id }));

export function objectThumbnail({ id, instance, view_count }) {
  if (view_count === 0) return blankThumbnail();
  return thumbnail(`${id} ${view_count}`, () => stored({ instance }));
}

export const fileThumbnail = (file) =>
  thumbnail(file, async () => (await preview(file, FILE_SIDE)).jpeg);
