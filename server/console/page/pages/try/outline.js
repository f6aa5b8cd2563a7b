import { h } from "../../lib/dom.js";
import { placeBox } from "../../ui/stage.js";
import { headline } from "./answer.js";

// Outlines are traced as if the picture had this many pixels along its longer side.
const TRACE_SIDE = 900;
const LINE_PIXELS = 5;

/** A mask, which is a RawImage of mono8 pixels, as the opacity of a canvas. `scale` is at most 1. */
function stencil(mask, scale) {
  const bytes = atob(mask.data);
  const pixels = new ImageData(Math.ceil(mask.width * scale), Math.ceil(mask.height * scale));
  const { width, height } = pixels;
  for (let y = 0; y < height; y++) {
    const row = Math.floor(y / scale) * mask.width;
    for (let x = 0; x < width; x++) {
      pixels.data[4 * (y * width + x) + 3] = bytes.charCodeAt(row + Math.floor(x / scale));
    }
  }
  const canvas = h("canvas", { width, height });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

function trace(mask, scale, colour) {
  const source = stencil(mask, Math.min(1, scale));
  const [width, height] = [mask.width, mask.height].map((side) => Math.ceil(side * scale));
  // What is left of the shape when its core, which survives a shift in any direction, is cut out.
  const [canvas, core] = [0, 1].map(() => h("canvas", { width, height }));
  const paint = (target, mode, image, x = 0, y = 0) => {
    const context = target.getContext("2d");
    context.globalCompositeOperation = mode;
    context.drawImage(image, x, y, width, height);
  };
  paint(core, "source-over", source);
  for (let turn = 0; turn < 2 * Math.PI; turn += Math.PI / 4) {
    paint(
      core,
      "destination-in",
      source,
      LINE_PIXELS * Math.cos(turn),
      LINE_PIXELS * Math.sin(turn),
    );
  }
  Object.assign(canvas.getContext("2d"), { fillStyle: colour }).fillRect(0, 0, width, height);
  paint(canvas, "destination-in", source);
  paint(canvas, "destination-out", core);
  return canvas;
}

/** A recognised object on its picture: its outline or else its box, under a tag. */
export function outline(object, tag, picture) {
  const kind = object.instance ? "known" : "unknown";
  const colour = getComputedStyle(document.body).getPropertyValue(`--${kind}`);
  const scale = TRACE_SIDE / Math.max(picture.width, picture.height);
  const element = h(
    "div",
    { class: `outline ${kind} ${object.mask ? "" : "boxed"}` },
    object.mask && trace(object.mask, scale, colour),
    h(
      "span",
      { class: `tag ${object.box.y < 0.08 * picture.height ? "inside" : ""}` },
      tag || headline(object),
    ),
  );
  return placeBox(element, object.box, picture);
}
