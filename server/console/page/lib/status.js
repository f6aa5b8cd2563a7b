// The server's status, kept fresh, since robots and other operators change it too.

import { call } from "./api.js";

const POLL_MILLISECONDS = 4000;
const changes = new EventTarget();

/** `status` is the last ServerStatus, if there has been one. */
export const server = { status: undefined, isReachable: true };

/** Fails if the server does not answer. */
export async function readStatus() {
  try {
    server.status = await call("GetStatus");
    server.isReachable = true;
    return server.status;
  } catch (error) {
    server.isReachable = false;
    throw error;
  } finally {
    changes.dispatchEvent(new Event("change"));
  }
}

/** A failure shows as `isReachable`. */
export const updateStatus = () => readStatus().catch(() => {});

export function onStatus(listener, signal) {
  changes.addEventListener("change", listener, { signal });
}

export async function watchStatus() {
  if (!document.hidden) await updateStatus();
  setTimeout(watchStatus, POLL_MILLISECONDS);
}
