import { addViews, base64 } from "../../lib/api.js";

// Small enough for the progress to move, and for little to be sent twice after a failure.
const BATCH_VIEWS = 64;
const BATCH_BYTES = 16 << 20;

const bytesOf = (picture) =>
  Object.values(picture.files).reduce((sum, file) => sum + (file?.size ?? 0), 0);

function* batches(pictures) {
  let batch = [];
  let bytes = 0;
  for (const picture of pictures) {
    batch.push(picture);
    bytes += bytesOf(picture);
    if (batch.length < BATCH_VIEWS && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

async function withPixels(picture) {
  const { view, files } = picture;
  const encode = async (file) => file && { encoded: await base64(file) };
  const [image, depth, mask] = await Promise.all(
    [files.image, files.depth, files.mask].map(encode),
  );
  return { ...view, frame: { ...view.frame, image, depth }, region: { ...view.region, mask } };
}

async function send(batch, tally) {
  const read = (picture) => withPixels(picture).catch((error) => picture.reject(error.message));
  const views = await Promise.all(batch.map(read));
  const sent = batch.filter((_, index) => views[index]);
  const results = await addViews(views.filter(Boolean));
  for (const [index, { outcome, reason }] of results.entries()) {
    if (outcome === "REJECTED") {
      sent[index].reject(reason);
    } else {
      sent[index].finish();
      tally[outcome === "ADDED" ? "added" : "updated"]++;
      tally.instances.add(sent[index].view.instance);
    }
  }
}

/**
 * Stores the pictures. Those that are refused get a problem, and the others are finished.
 * Returns { added, updated, instances, failure }; a failure leaves the rest to be sent again.
 */
export async function upload(pictures, onProgress) {
  const tally = { added: 0, updated: 0, instances: new Set() };
  let sent = 0;
  try {
    for (const batch of batches(pictures)) {
      await send(batch, tally);
      sent += batch.length;
      onProgress(sent);
    }
    return tally;
  } catch (failure) {
    return { ...tally, failure };
  }
}
