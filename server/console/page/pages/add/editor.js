// One picture of a draft at a time: its box and its labels.

import { preview } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { sentence } from "../../lib/format.js";
import {
  actions,
  button,
  failure,
  field,
  iconButton,
  notice,
  numberInput,
  textInput,
} from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { BOX_KEYS, boxStage, loadPicture } from "../../ui/stage.js";

function labels(picture) {
  const { instance, angle_degrees, elevation_degrees } = picture.view;
  const optional = (key, value) =>
    numberInput({
      value,
      placeholder: "Optional",
      oninput: ({ target }) =>
        picture.edit({ [key]: target.value === "" ? undefined : target.valueAsNumber }),
    });
  // The category belongs to the object that the picture leaves.
  const rename = ({ target }) => picture.edit({ instance: target.value.trim(), category: "" });
  return h(
    "div",
    { class: "pair" },
    field("Object", textInput({ value: instance, oninput: rename })),
    field("Angle (°)", optional("angle_degrees", angle_degrees)),
    field("Elevation (°)", optional("elevation_degrees", elevation_degrees)),
  );
}

/** In a picture of another size, the same box would mark something else. */
async function ofSize(pictures, { width, height }) {
  const fitting = [];
  for (const picture of pictures) {
    const size = await preview(picture.files.image, 1).catch(() => ({}));
    if (size.width === width && size.height === height) fitting.push(picture);
  }
  return fitting;
}

function easel(picture, siblings) {
  const element = h("div", { class: "easel", "aria-busy": "true" });
  const tools = h("div", { class: "easel-tools" });
  let loaded;
  const shareBox = async () => {
    const fitting = await ofSize(siblings, loaded);
    for (const other of fitting) other.edit({ region: picture.view.region });
    const rest = fitting.length < siblings.length ? " The others are of another size." : "";
    const news = `${fitting.length} of ${siblings.length} pictures have this box.${rest}`;
    fill(tools, h("p", { class: "muted", role: "status" }, news));
  };
  const showTools = () => {
    const hint = ["Drag a box around the object. ", h("span", { class: "keys" }, BOX_KEYS)];
    const buttons = actions(
      siblings.length > 1 &&
        button(`Use this box for all ${siblings.length}`, { kind: "quiet", onclick: shareBox }),
      button("Remove the box", {
        kind: "quiet",
        onclick: () => draw(picture.edit({ region: undefined })),
      }),
    );
    fill(tools, picture.view.region?.box ? buttons : h("p", { class: "muted" }, hint));
  };
  const draw = () => {
    const onBox = (box) => showTools(picture.edit({ region: box && { box } }));
    fill(element, boxStage(loaded, picture.view.region?.box, onBox));
    showTools();
  };
  loadPicture(picture.files.image)
    .then((result) => {
      loaded = result;
      draw();
    })
    .catch((error) => fill(element, failure(error)))
    .finally(() => element.removeAttribute("aria-busy"));

  return [element, tools];
}

/** Opens at `first`, one of `siblings`, which show the same object. */
export function editPictures(first, siblings, onClose) {
  const pictures = [...siblings];
  let index = pictures.indexOf(first);
  const body = h("div", { class: "stack" });
  const position = h("span", { class: "muted", role: "status" });
  const step = (offset) => {
    if (pictures.length === 0) return dialog.close();
    index = (index + offset + pictures.length) % pictures.length;
    const picture = pictures[index];
    position.textContent = `${index + 1} of ${pictures.length}`;
    dialog.querySelector("h2").textContent = picture.path;
    const problem = picture.problem && notice("error", sentence(picture.problem));
    fill(body, problem, easel(picture, pictures), labels(picture));
  };
  const leaveOut = () => {
    pictures.splice(index, 1)[0].finish();
    step(0);
  };
  const footer = h(
    "div",
    { class: "spread" },
    actions(
      iconButton("Previous", "back", () => step(-1)),
      position,
      iconButton("Next", "next", () => step(1)),
    ),
    actions(
      iconButton("Leave this picture out", "trash", leaveOut),
      button("Done", { kind: "primary", onclick: () => dialog.close() }),
    ),
  );
  const dialog = openDialog("Picture", [body, footer], "wide");
  dialog.addEventListener("close", onClose);
  step(0);
}
