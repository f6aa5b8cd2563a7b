import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { actions, button, notice } from "./controls.js";
import { openDialog } from "./dialog.js";

const WANTED = { video: { facingMode: "environment", width: 1920, height: 1080 } };

const PROBLEMS = {
  NotAllowedError:
    "The browser may not use the camera. Allow it beside the address, and try again.",
  NotFoundError: "No camera was found. Connect one, and try again.",
  NotReadableError: "The camera does not start. Another program may be using it.",
};

/** Browsers offer a live camera only on localhost and over TLS. */
export const hasLiveCamera = () => Boolean(navigator.mediaDevices?.getUserMedia);

async function snapshot(video) {
  const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d").drawImage(video, 0, 0);
  const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
  return new File([jpeg], "camera.jpg", { type: jpeg.type });
}

async function play(video, dialog) {
  const stream = await navigator.mediaDevices.getUserMedia(WANTED);
  const stop = () => {
    for (const track of stream.getTracks()) track.stop();
  };
  if (!dialog.open) return stop();
  dialog.addEventListener("close", stop);
  video.srcObject = stream;
  await video.play();
}

/** Calls `onFiles` with the pictures that were taken, when the dialog is closed. */
export async function openCamera({ multiple, onFiles }) {
  const files = [];
  const video = h("video", { playsinline: true, "aria-label": "The camera's view" });
  const hint = "Turn the object a little after each picture.";
  const tally = h("p", { class: "muted", role: "status" }, multiple && hint);
  const take = async () => {
    files.push(await snapshot(video));
    tally.textContent = `${count(files.length, "picture")} taken. ${hint}`;
    video.animate({ opacity: [0.2, 1] }, 200);
    if (!multiple) dialog.close();
  };
  const shutter = button("Take a picture", {
    kind: "primary",
    symbol: "camera",
    onclick: take,
    disabled: true,
  });
  const done = multiple && button("Done", { onclick: () => dialog.close() });
  const content = h("div", { class: "stack" }, video, tally, actions(done, shutter));
  const dialog = openDialog("Camera", content, "wide");
  dialog.addEventListener("close", () => files.length > 0 && onFiles(files));
  try {
    await play(video, dialog);
    shutter.disabled = false;
    shutter.focus();
  } catch (error) {
    fill(content, notice("error", PROBLEMS[error.name] ?? error.message));
  }
}
