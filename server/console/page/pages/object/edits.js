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

export async function editView({ id }) {
  const { instance, frame, region, ...view } = await call("GetView", { id });
  // A label that a view has can be changed, but not taken away.
  const known = (value) => ({ value, required: value !== undefined, placeholder: "Not known" });
  const angle = numberInput(known(view.angle_degrees));
  const elevation = numberInput({ ...known(view.elevation_degrees), min: -90, max: 90 });
  const given = (input) => (input.value === "" ? undefined : input.valueAsNumber);
  ask({
    title: "Edit this view",
    content: h(
      "div",
      { class: "pair" },
      field("Angle (°)", angle),
      field("Elevation (°)", elevation),
    ),
    verb: "Save",
    async action() {
      // Adding a view again updates its labels.
      const labels = { angle_degrees: given(angle), elevation_degrees: given(elevation) };
      const [{ outcome, reason }] = await addViews([{ instance, frame, region, ...labels }]);
      if (outcome === "REJECTED") throw new Error(reason);
      await report("Saved. Train to apply it.", { name: instance, view: id });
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
