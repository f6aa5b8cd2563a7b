import { base64, call, session } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { listModels } from "../../lib/models.js";
import { href } from "../../lib/router.js";
import {
  button,
  card,
  emptyState,
  failure,
  field,
  linkButton,
  notice,
  pageHeader,
  segmented,
  select,
} from "../../ui/controls.js";
import { dropZone } from "../../ui/drop_zone.js";
import { BOX_KEYS, boxStage, loadPicture, stage } from "../../ui/stage.js";
import { draft } from "../add/draft.js";
import { answerCard } from "./answer.js";
import { outline } from "./outline.js";

const WANTED = {
  max_candidates: 3,
  include_best_view: true,
  include_path: true,
  include_mask: true,
};
const SCENE_METHODS = {
  BACKDROP: "Found against the plain background.",
  SEARCH: "The background is busy, so only taught objects are found.",
};

// The picture stays for the next visit: { file, picture, encoded, box }.
let subject;
let isScene = false;

function recognise(model, signal) {
  const { encoded, box } = subject;
  const where = isScene ? { scene: true } : { regions: box ? [{ box }] : [] };
  return call("Recognize", { ...WANTED, ...where, model, frame: { image: { encoded } } }, signal);
}

const tagOf = (index) => (isScene ? `${index + 1}` : "");

function answers({ model_version, objects, scene_method }, isCompared) {
  const title = `Version ${model_version} ${isScene ? `sees ${count(objects.length, "object")}` : "says"}`;
  const isOneOfMany = isScene || isCompared;
  return h(
    "div",
    { class: "stack answers" },
    isOneOfMany && h("div", {}, h("h2", {}, title), h("small", {}, SCENE_METHODS[scene_method])),
    objects.map((object, index) => answerCard(object, tagOf(index), isOneOfMany)),
  );
}

async function teach() {
  const { file, box } = subject;
  draft.add([{ file, path: file.name }]);
  await draft.plan();
  if (box)
    draft.pictures.find((picture) => picture.files.image === file)?.edit({ region: { box } });
  location.hash = href("add");
}

class Bench {
  #easel = h("div", { class: "easel" });
  #hint = h("div", { class: "spread" });
  #marks = h("div", { class: "marks" });
  #results = h("div", { class: "stack", "aria-live": "polite" });
  #problem = h("div");
  #columns = h("div", { class: "columns" }, card("", this.#easel, this.#hint), this.#results);
  #work = new AbortController();
  #versions;
  #zone;

  constructor(models, versions, signal) {
    this.#versions = versions;
    this.#zone = dropZone({
      title: "Drop or paste a picture",
      hint: "It is only looked at, never stored.",
      onFiles: ([{ file }]) => this.#load(file),
      signal,
    });
    this.parts = [this.#zone, this.#problem, this.#controls(models), this.#columns];
    this.#show();
  }

  #controls(models) {
    const name = ({ version, active, labels }) =>
      [`Version ${version}`, active && "active", ...labels].filter(Boolean).join(" · ");
    const choices = models.map((model) => [model.version, name(model)]);
    const chooser = (index, options) => {
      const onchange = ({ target }) => {
        this.#versions[index] = target.value;
        if (subject) this.#ask();
      };
      return select(options, this.#versions[index], { onchange });
    };
    const setMode = (value) => {
      isScene = value;
      this.#show();
    };
    return h(
      "div",
      { class: "toolbar" },
      segmented(
        "The picture shows",
        [
          [false, "One object"],
          [true, "A whole scene"],
        ],
        isScene,
        setMode,
      ),
      field("Ask", chooser(0, choices)),
      models.length > 1 && field("Compare with", chooser(1, [["", "Nothing"], ...choices])),
    );
  }

  /** Ends what is in progress, whose result would be out of date. */
  #restart() {
    this.#work.abort();
    this.#work = new AbortController();
    return this.#work.signal;
  }

  async #load(file) {
    const signal = this.#restart();
    fill(this.#problem, notice("info", `Reading ${file.name}…`));
    try {
      const picture = await loadPicture(file, signal);
      const encoded = await base64(file);
      subject = signal.aborted ? subject : { file, picture, encoded };
      fill(this.#problem);
    } catch (error) {
      if (signal.aborted) return;
      subject = undefined;
      fill(this.#problem, failure(error));
    }
    if (!signal.aborted) this.#show();
  }

  #show() {
    this.#zone.classList.toggle("compact", Boolean(subject));
    this.#columns.hidden = !subject;
    if (!subject) return;
    const onBox = (box) => {
      subject.box = box;
      this.#ask();
    };
    const element = isScene
      ? stage(subject.picture)
      : boxStage(subject.picture, subject.box, onBox);
    element.append(this.#marks);
    fill(this.#easel, element);
    this.#ask();
  }

  #showHint() {
    const removeBox = () => {
      subject.box = undefined;
      this.#show();
    };
    const how = h("p", { class: "muted", title: BOX_KEYS }, "Drag a box to ask about a part.");
    const tools = [
      subject.box ? button("Remove the box", { kind: "quiet", onclick: removeBox }) : how,
      session.isOperator && button("Teach this picture", { symbol: "add", onclick: teach }),
    ];
    fill(this.#hint, !isScene && tools);
  }

  async #ask() {
    const signal = this.#restart();
    this.#showHint();
    fill(this.#marks);
    this.#results.ariaBusy = "true";
    try {
      const replies = await Promise.all(
        this.#versions.filter(Boolean).map((model) => recognise(model, signal)),
      );
      const mark = (object, index) => object.box && outline(object, tagOf(index), subject.picture);
      fill(this.#marks, replies[0].objects.map(mark));
      fill(
        this.#results,
        replies.map((reply) => answers(reply, replies.length > 1)),
      );
    } catch (error) {
      if (signal.aborted) return;
      fill(this.#results, failure(error));
    }
    this.#results.ariaBusy = "false";
  }
}

export async function tryPage({ model, other = "" }, signal) {
  const header = pageHeader("Try a picture", "See what a robot would be told.");
  const models = await listModels(signal);
  if (models.length === 0) {
    const next =
      session.isOperator && linkButton("Go to training", href("train"), { kind: "primary" });
    return [
      header,
      emptyState("try", "No model to ask yet", "Add pictures and train, then try one here.", next),
    ];
  }
  const serving = models.find(({ active }) => active) ?? models[0];
  return [header, new Bench(models, [model ?? `${serving.version}`, other], signal).parts];
}
