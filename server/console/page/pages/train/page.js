import { call } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { count, duration, number, percent } from "../../lib/format.js";
import { METHODS } from "../../lib/models.js";
import { href } from "../../lib/router.js";
import { onStatus, readStatus, server } from "../../lib/status.js";
import {
  button,
  card,
  checkbox,
  emptyState,
  failure,
  field,
  figures,
  linkButton,
  notice,
  pageHeader,
  select,
} from "../../ui/controls.js";
import { adviceCard } from "./advice.js";
import { curve } from "./curve.js";
import { join, onRun, run, train } from "./run.js";

const PHASES = {
  QUEUED: "Waiting to start",
  CODEBOOKS: "Learning visual words",
  PROJECTION: "Learning the feature space",
  FEATURES: "Describing the views",
  TREE: "Training the tree",
  MANIFOLDS: "Fitting the angles",
  CALIBRATION: "Calibrating the confidence",
  SAVING: "Saving the model",
  DONE: "Finishing",
};

function situation(status) {
  const held = `${count(status.view_count, "view")} of ${count(status.object_count, "object")}.`;
  if (status.training?.refit)
    return ["The server is refitting by itself", `${held} You can train meanwhile.`];
  if (status.model_count === 0) return ["Ready for the first training", held];
  if (status.needs_training)
    return ["There is something new to learn", `${held} Only what has changed is learned.`];
  return ["Everything has been learned", held];
}

function launcher() {
  const request = { settings: { method: "TREE" } };
  const flag = (key) => ({
    onchange: ({ target }) => Object.assign(request, { [key]: target.checked }),
  });
  const onchange = ({ target }) => Object.assign(request.settings, { method: target.value });
  const options = h(
    "div",
    { class: "stack" },
    checkbox("Start from scratch", flag("full")),
    checkbox("Keep the active version serving", flag("no_activate")),
    field("Method", select(Object.entries(METHODS), "TREE", { onchange })),
  );
  const summary = h("div");
  const start = button("Train", {
    kind: "primary",
    symbol: "train",
    onclick: () => train(request),
  });
  const element = card(
    "",
    h("div", { class: "spread" }, summary, start),
    h("details", {}, h("summary", {}, "Options"), options),
  );
  const update = () => {
    const [title, text] = situation(server.status);
    start.classList.toggle("primary", server.status.needs_training);
    fill(summary, h("h2", {}, title), h("p", { class: "muted" }, text));
  };
  return { element, update };
}

function progress() {
  const phase = h("h2", { "aria-live": "polite" });
  const timeLeft = h("p", { class: "muted" });
  const bar = h("progress", { max: 1, "aria-label": "Training" });
  const cancel = button("Cancel", { onclick: () => call("CancelTraining") });
  // Not where Train was, or a double click would cancel.
  const element = card(
    "",
    h("div", {}, phase, timeLeft),
    h("div", { class: "spread" }, bar, cancel),
  );
  const update = ({ event }) => {
    if (phase.textContent !== PHASES[event.phase]) phase.textContent = PHASES[event.phase];
    timeLeft.textContent = event.time_left
      ? `About ${duration(event.time_left)} left`
      : "It goes on if you leave.";
    bar.value = event.fraction_done;
  };
  return { element, update };
}

function verdict({ event, failure: error }) {
  if (error?.code === "CANCELLED")
    return notice("info", "The training was cancelled. Nothing has changed.");
  if (error) return failure(error);
  const { model, unchanged } = event;
  const { model_version: serving, pinned } = server.status;
  if (!model) return null;
  const made = unchanged
    ? `Nothing was new since version ${model.version}`
    : `Version ${model.version} is ready`;
  if (model.version === serving) {
    const next = linkButton("Try a picture", href("try"), { kind: "primary" });
    return notice("success", `${made}, and robots are using it.`, next);
  }
  const why = serving
    ? `version ${serving} is ${pinned ? "pinned" : "serving"}`
    : "it is not active";
  return notice("info", `${made}, but ${why}.`, linkButton("See the versions", href("versions")));
}

function measures({ event, points }, width) {
  const { model, iteration, objective, validation_accuracy: accuracy } = event;
  const numbers = figures([
    ["Validation accuracy", accuracy !== undefined && percent(accuracy)],
    ["Objective", objective?.toPrecision(3)],
    ["Gradient steps", iteration > 0 && number(iteration)],
    ["Took", model && duration(model.training_duration)],
  ]);
  if (event.unchanged || !numbers.firstChild) return null;
  return card("", numbers, points.length > 0 && curve(points, width));
}

function workbench(signal) {
  const [idle, busy] = [launcher(), progress()];
  const results = h("div", { class: "stack" });
  const drawControls = () => {
    const isRunning = Boolean(run) && !run.isOver;
    idle.element.hidden = isRunning;
    busy.element.hidden = !isRunning;
    if (isRunning) busy.update(run);
    else idle.update();
  };
  const drawRun = () => {
    drawControls();
    if (!run) return;
    const width = Math.max(240, document.querySelector("main").clientWidth - 40);
    const advice =
      run.isOver && run.event.model && !run.event.unchanged && adviceCard(run.event.advice);
    fill(results, run.isOver && verdict(run), measures(run, width), advice);
  };
  let serving = server.status.model_version;
  const followStatus = () => {
    if (serving === server.status.model_version) drawControls();
    else drawRun();
    serving = server.status.model_version;
    if (server.status.training && !server.status.training.refit) join();
  };
  onRun(drawRun, signal);
  onStatus(followStatus, signal);
  drawRun();
  followStatus();
  return [idle.element, busy.element, results];
}

export async function trainPage(_parameters, signal) {
  const header = pageHeader(
    "Train",
    "Each training makes a new version. Robots are served meanwhile.",
  );
  if ((await readStatus()).view_count > 0) return [header, workbench(signal)];
  const add = linkButton("Add pictures", href("add"), { kind: "primary", symbol: "add" });
  return [
    header,
    emptyState("train", "Nothing to learn from", "Add pictures of an object first.", add),
  ];
}
