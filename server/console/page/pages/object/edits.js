// Correcting an object and its views.

import { addViews, call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { href, refresh, remember } from "../../lib/router.js";
import { updateStatus } from "../../lib/status.js";
import { field, numberInput, textInput } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { toast } from "../../ui/toast.js";

function report(news, parameters) {
  remember("object", parameters);
  toast(news);
  updateStatus();
  return refresh();
}

export function editObject({ instance, category }) {
  const name = textInput({ value: instance, required: true });
  const kind = textInput({ value: category, placeholder: "None" });
  ask({
    title: "Edit the labels",
    content: [
      field("Name", name, "Robots get the new name at once, from every version."),
      field("Category", kind, "Train after changing it."),
    ],
    verb: "Save",
    async action() {
      const change = { new_instance: name.value.trim(), category: kind.value.trim() };
      await call("UpdateObject", { instance, ...change });
      await report("Saved.", { name: change.new_instance });
    },
  });
}

export function deleteObject({ instance, view_count }) {
  const loss = `“${instance}” and its ${count(view_count, "view")} will be gone from every version. A rollback does not bring it back.`;
  ask({
    title: "Delete this object?",
    content: h("p", {}, loss),
    verb: "Delete",
    kind: "danger",
    async action() {
      await call("DeleteObject", { instance });
      toast(`Deleted “${instance}”.`);
      updateStatus();
      location.replace(href("objects"));
    },
  });
}

async function store({ instance, angle_degrees, elevation_degrees, frame, region }) {
  const [result] = await addViews([{ instance, angle_degrees, elevation_degrees, frame, region }]);
  if (result.outcome === "REJECTED") throw new Error(result.reason);
  return result.view_id;
}

/** A region cannot belong to two objects, so it leaves the first, and returns if it is refused. */
async function move(view, labels) {
  // If both steps below have failed before, only this page still has the view.
  if (view.id) await call("DeleteView", { id: view.id });
  view.id = "";
  try {
    return await store({ ...view, ...labels });
  } catch (error) {
    view.id = await store(view);
    throw error;
  }
}

export async function editView({ id }) {
  const view = await call("GetView", { id });
  // A label that a view has can be changed, but not taken away.
  const known = (value) => ({ value, required: value !== undefined, placeholder: "Not known" });
  const name = textInput({ value: view.instance, required: true });
  const angle = numberInput(known(view.angle_degrees));
  const elevation = numberInput({ ...known(view.elevation_degrees), min: -90, max: 90 });
  const given = (input) => (input.value === "" ? undefined : input.valueAsNumber);
  ask({
    title: "Edit this view",
    content: [
      field("Object", name, "Another name moves the view to that object."),
      h("div", { class: "pair" }, field("Angle (°)", angle), field("Elevation (°)", elevation)),
    ],
    verb: "Save",
    async action() {
      const instance = name.value.trim();
      const labels = { instance, angle_degrees: given(angle), elevation_degrees: given(elevation) };
      const stays = instance === view.instance;
      const stored = await (stays ? store({ ...view, ...labels }) : move(view, labels));
      const news = stays ? "Saved." : `Moved to “${instance}”.`;
      await report(`${news} Train to apply it.`, { name: view.instance, view: stored });
    },
  });
}

export function deleteView({ id, instance }) {
  ask({
    title: "Delete this view?",
    content: h("p", {}, "The picture is removed for good, and the next training forgets it."),
    verb: "Delete",
    kind: "danger",
    async action() {
      await call("DeleteView", { id });
      await report("Deleted the view.", { name: instance });
    },
  });
}
