import { fill, h } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { updateStatus } from "../../lib/status.js";
import {
  actions,
  button,
  card,
  failure,
  field,
  notice,
  pageHeader,
  select,
  textInput,
} from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { dropZone } from "../../ui/drop_zone.js";
import { toast } from "../../ui/toast.js";
import { train } from "../train/run.js";
import { draft } from "./draft.js";
import { groups } from "./groups.js";
import { upload } from "./upload.js";

const TIPS = [
  ["Go all round", "A dozen pictures from different sides are a good start. Angles are optional."],
  ["One object each", "Let it fill the picture on a plain background, or drag a box around it."],
  [
    "Folders are labels",
    "photos/cups/blue mug/1.jpg names the object and its category. So can a CSV manifest.",
  ],
];

const tips = () =>
  h(
    "ul",
    { class: "tips" },
    TIPS.map(([title, text]) =>
      h("li", {}, h("strong", {}, title), h("p", { class: "muted" }, text)),
    ),
  );

function labelSource(replan) {
  const setting = (key) => ({
    name: key,
    onchange: ({ target }) => {
      draft[key] = target.value;
      replan();
    },
  });
  const sources = [["", "Folder names"], ...draft.manifests.map((path) => [path, path])];
  const pattern = textInput({
    value: draft.pattern,
    placeholder: "Optional, such as {instance}_{angle}.jpg",
    ...setting("pattern"),
  });
  const source = select(sources, draft.manifest, setting("manifest"));
  return card(
    "",
    h(
      "div",
      { class: "pair label-source" },
      sources.length > 1 && field("Labels come from", source),
      field("Pattern of the file names", pattern),
    ),
  );
}

function outcome({ added, updated, instances, failure: error }) {
  const startTraining = () => {
    train({});
    location.hash = href("train");
  };
  const known = updated > 0 ? ` ${count(updated, "view")} had been added before.` : "";
  const text = `Added ${count(added, "view")} of ${count(instances.size, "object")}.${known} Train, so that robots know of them.`;
  return [
    instances.size > 0 &&
      notice("success", text, button("Train now", { kind: "primary", onclick: startTraining })),
    error && failure(error),
  ];
}

class AddPage {
  #news = h("div", { class: "stack" });
  #source = h("div");
  #review = h("div", { class: "stack" });
  #footer = h("div");
  #zone;

  constructor(instance, signal) {
    this.#zone = dropZone({
      title: "Drop pictures, folders or a manifest",
      hint: "JPEG, PNG, WebP, HEIC, TIFF, BMP or PNM. You can check them before anything is stored.",
      multiple: true,
      onFiles: (files) => this.#take(files, instance),
      signal,
    });
    this.parts = [this.#news, this.#zone, this.#source, this.#review, this.#footer];
    this.#draw();
  }

  #take(files, instance) {
    if (this.#review.inert)
      return toast("Wait for the upload to end, then add these again.", "error");
    fill(this.#news);
    draft.add(files, instance);
    fill(this.#source);
    this.#replan();
  }

  async #replan() {
    this.#review.ariaBusy = "true";
    await draft.plan();
    this.#review.ariaBusy = "false";
    this.#draw();
  }

  #draw() {
    this.#zone.classList.toggle("compact", !draft.isEmpty);
    if (draft.isEmpty) {
      for (const part of [this.#source, this.#footer]) fill(part);
      return fill(this.#review, tips());
    }
    const { pictures, notes, failure: error } = draft;
    const none =
      !error &&
      pictures.length === 0 &&
      notice("warning", "There are no pictures among these files.");
    const remarks = [error && failure(error), none, notes.map((note) => notice("info", note))];
    if (!this.#source.firstChild)
      fill(
        this.#source,
        labelSource(() => this.#replan()),
      );
    fill(
      this.#review,
      remarks,
      groups(pictures, (focused) => this.#afterEdit(focused)),
    );
    this.#drawFooter(pictures.filter((picture) => !picture.isUnusable));
  }

  #afterEdit(focused) {
    if (draft.pictures.length === 0) draft.clear();
    this.#draw();
    if (focused) this.#review.querySelector(`[data-path="${CSS.escape(focused.path)}"]`)?.focus();
  }

  #drawFooter(ready) {
    const action = () => {
      draft.clear();
      this.#draw();
    };
    const content = h(
      "p",
      {},
      "Their labels and boxes, and any taken with the camera, will be lost.",
    );
    const discard = () =>
      ask({ title: "Discard these pictures?", content, verb: "Discard", kind: "danger", action });
    const add = {
      kind: "primary",
      disabled: ready.length === 0,
      onclick: () => this.#upload(ready),
    };
    const buttons = actions(
      button("Discard", { onclick: discard }),
      button(`Add ${count(ready.length, "picture")}`, add),
    );
    this.#footer.className = "action-bar";
    fill(this.#footer, h("p", { class: "muted" }, "Select a picture to box or label it."), buttons);
  }

  async #upload(pictures) {
    if (pictures.some((picture) => !picture.view.instance)) {
      this.#draw();
      return this.#review.querySelector("input:invalid").reportValidity();
    }
    const bar = h("progress", { max: pictures.length, value: 0, "aria-label": "Upload" });
    fill(this.#footer, h("p", {}, `Adding ${number(pictures.length)}…`), bar);
    this.#review.inert = this.#source.inert = true;
    const tally = await upload(pictures, (sent) => bar.setAttribute("value", sent));
    this.#review.inert = this.#source.inert = false;
    updateStatus();
    this.#afterEdit();
    fill(this.#news, outcome(tally)).querySelector("button")?.focus();
    if (this.#news.isConnected) scrollTo(0, 0);
    else
      toast(
        `Added ${number(tally.added + tally.updated)} of ${count(pictures.length, "picture")}.`,
      );
  }
}

export function addPage({ instance }, signal) {
  const subtitle = instance
    ? `More views of “${instance}”.`
    : "Teach new objects, or new sides of known ones.";
  return [pageHeader("Add pictures", subtitle), new AddPage(instance, signal).parts];
}
