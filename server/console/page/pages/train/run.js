// The training that this tab has started or joined. It is followed whichever page is shown.

import { stream } from "../../lib/api.js";
import { updateStatus } from "../../lib/status.js";

const changes = new EventTarget();
let isJoining = false;

/** { event, points, failure, isOver }, of which `event` is the latest TrainResponse. */
export let run;

export function onRun(listener, signal) {
  changes.addEventListener("change", listener, { signal });
}

function update(own, change) {
  run = Object.assign(own, change);
  changes.dispatchEvent(new Event("change"));
}

async function record(own, events) {
  try {
    for await (const event of events) {
      // The server's own refit would push the operator's result and advice aside.
      if (event.refit) break;
      const { iteration, objective } = event;
      const isNew = objective !== undefined && iteration > (own.points.at(-1)?.iteration ?? -1);
      if (isNew) own.points.push({ iteration, objective });
      update(own, { event });
    }
  } catch (failure) {
    own.failure = failure;
  }
  await updateStatus();
  if (run === own) update(own, { isOver: true });
}

/** Takes a TrainRequest. */
export function train(request) {
  update({ points: [] }, { event: { phase: "QUEUED", fraction_done: 0 } });
  record(run, stream("Train", request));
}

/** Follows a training that someone else has started, unless one is followed already. */
export async function join() {
  if (isJoining || (run && !run.isOver)) return;
  isJoining = true;
  await record({ points: [] }, stream("FollowTraining", {}));
  isJoining = false;
}
