// Every way in which files come in: dropped, pasted, chosen or photographed.

import { h } from "../lib/dom.js";
import { hasLiveCamera, openCamera } from "./camera.js";
import { actions, button } from "./controls.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

const withPaths = (files) =>
  [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

async function filesBelow(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = entry.createReader();
  const found = [];
  // A folder comes in several batches.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat(2);
    found.push(await Promise.all(batch.map(filesBelow)));
  }
}

async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (entries.length === 0) return withPaths(transfer.files);
  return (await Promise.all(entries.map(filesBelow))).flat();
}

/** The whole page takes a drop; the zone only shows that it does. */
function listenForFiles(zone, offer, signal) {
  const listen = (type, listener) => addEventListener(type, listener, { signal });
  listen("dragover", () => zone.classList.add("over"));
  listen("dragleave", () => zone.classList.remove("over"));
  listen("paste", (event) => offer(withPaths(event.clipboardData.files)));
  listen("drop", (event) => {
    zone.classList.remove("over");
    droppedFiles(event.dataTransfer).then(offer, (error) => toast(error.message, "error"));
  });
}

function chooser(label, symbol, attributes, offer) {
  const choose = () => {
    offer(withPaths(input.files));
    input.value = "";
  };
  const input = h("input", { type: "file", hidden: true, onchange: choose, ...attributes });
  return [button(label, { symbol, onclick: () => input.click() }), input];
}

/** A phone's own camera app focuses better than a page can, and needs no TLS. */
function cameraButton(multiple, offer) {
  const label = "Use the camera";
  if (matchMedia("(pointer: coarse)").matches) {
    return chooser(label, "camera", { accept: "image/*", capture: "environment" }, offer);
  }
  const open = () => {
    if (!hasLiveCamera()) throw new Error("Browsers offer a webcam only over TLS or on localhost.");
    openCamera({ multiple, onFiles: (files) => offer(withPaths(files)) });
  };
  return button(label, { symbol: "camera", onclick: open });
}

/** `onFiles` gets a list of { file, path }, which is never empty. */
export function dropZone({ title, hint, multiple = false, onFiles, signal }) {
  const offer = (files) => files.length > 0 && onFiles(files);
  const zone = h(
    "div",
    { class: "drop-zone" },
    icon("picture"),
    h("h2", {}, title),
    h("p", { class: "muted" }, hint),
    actions(
      chooser(multiple ? "Choose files" : "Choose a picture", "picture", { multiple }, offer),
      multiple && chooser("Choose a folder", "folder", { webkitdirectory: true }, offer),
      cameraButton(multiple, offer),
    ),
  );
  listenForFiles(zone, offer, signal);
  return zone;
}
