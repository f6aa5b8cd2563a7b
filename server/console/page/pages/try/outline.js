import { h } from "../../lib/dom.js";
import { placeBox } from "../../ui/stage.js";
import { headline } from "./answer.js";

// Outlines are traced as if the picture had this many pixels along its longer side.
const TRACE_SIDE = 900;
const LINE_PIXELS = 3;

/** The edge of a mask, which is a RawImage of mono8 pixels. */
function trace(mask, scale, colour) {
  const bytes = atob(mask.data);
  const [width, height] = [mask.width, mask.height].map((side) => Math.ceil(side * scale));
  const source = h("canvas", { width: mask.width, height: mask.height });
  const pixels = new ImageData(mask.width, mask.height);
  for (let i = 0; i < bytes.length; i++) pixels.data[4 * i + 3] = bytes.charCodeAt(i);
  source.getContext("2d").putImageData(pixels, 0, 0);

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
