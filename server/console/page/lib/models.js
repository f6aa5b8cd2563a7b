import { listAll } from "./api.js";

export const METHODS = {
  TREE: "Tree with manifolds",
  LAI: "Lai et al. 2011",
  EIGENSPACE: "Nayar et al. 1996",
};

export const ORIGINS = {
  FULL: "Trained from scratch",
  WARM: "Updated",
  REFIT: "Refitted by the server",
  IMPORTED: "Imported",
};

/** Newest first. */
export async function listModels(signal) {
  return (await listAll("ListModels", "models", {}, signal)).reverse();
}
