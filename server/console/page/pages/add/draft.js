// The pictures that wait to be added. The server reads their labels, and the operator's corrections
// lie on top of those. All of it survives a visit to another page.

import { base64, postJson } from "../../lib/api.js";

const TEXT_FILE = /\.(csv|tsv|txt)$/i;
// In a folder, a .txt file is more often a note than a manifest.
const MANIFEST = /(^|\/)[^./][^/]*\.[ct]sv$|^[^./][^/]*\.txt$/i;
const MAX_TEXT_BYTES = 64 << 20;

class Picture {
  #edits;
  #planned;

  constructor(entry, edits, files) {
    this.#edits = edits;
    this.#planned = entry;
    this.path = entry.image;
    this.files = {
      image: files.get(entry.image),
      depth: files.get(entry.depth),
      mask: files.get(entry.mask),
    };
  }

  /** An AddObjectsRequest without pixels. */
  get view() {
    return { ...this.#planned.view, ...this.#edits.view };
  }

  /** Whether the server could not read its labels or find its files. */
  get isUnusable() {
    return Boolean(this.#planned.problem);
  }

  get problem() {
    return this.#planned.problem || this.#edits.rejection;
  }

  get isDone() {
    return Boolean(this.#edits.isDone);
  }

  edit(fields) {
    this.#edits.view = { ...this.#edits.view, ...fields };
    this.#edits.rejection = "";
  }

  reject(reason) {
    this.#edits.rejection = reason;
  }

  /** It has been stored, or is not wanted. */
  finish() {
    this.#edits.isDone = true;
  }
}

const isSameFile = (a, b) => a.size === b.size && a.lastModified === b.lastModified;

class Draft {
  #files;
  #edits;
  #pictures;
  #instances;
  #revision = 0;

  constructor() {
    this.clear();
  }

  clear() {
    this.#files = new Map();
    this.#edits = new Map();
    this.#instances = new Map();
    this.#pictures = [];
    this.#revision++;
    Object.assign(this, { manifest: "", pattern: "", notes: [], failure: undefined });
  }

  get isEmpty() {
    return this.#files.size === 0;
  }

  get pictures() {
    return this.#pictures.filter((picture) => !picture.isDone);
  }

  /** The largest first. */
  get manifests() {
    const size = (path) => this.#files.get(path).size;
    return [...this.#files.keys()]
      .filter((path) => MANIFEST.test(path))
      .sort((a, b) => size(b) - size(a));
  }

  /** `instance`, if given, names the object in all of these files. */
  add(files, instance) {
    const hadManifest = this.manifests.length > 0;
    for (const { file, path } of files) {
      const free = this.#freePath(path, file);
      this.#files.set(free, file);
      for (const edits of this.#edits.get(free) ?? []) edits.isDone = false;
      if (instance) this.#instances.set(free, instance);
    }
    if (!hadManifest) this.manifest = this.manifests[0] ?? "";
  }

  /** Asks the server what the files amount to. A mistake ends up in `failure`. */
  async plan() {
    const revision = ++this.#revision;
    const nothing = (failure) => ({ entries: [], notes: [], failure });
    const { entries, notes, failure } = await this.#requestPlan().catch(nothing);
    if (revision !== this.#revision) return;
    const rowCounts = new Map();
    this.#pictures = entries.map((entry) => {
      const row = rowCounts.get(entry.image) ?? 0;
      rowCounts.set(entry.image, row + 1);
      return new Picture(entry, this.#editsOf(entry.image, row), this.#files);
    });
    Object.assign(this, { notes, failure });
  }

  // A phone gives every photo the same name. A manifest that is dropped again has been corrected.
  #freePath(path, file) {
    for (let copy = 1; ; copy++) {
      const candidate = copy === 1 ? path : path.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
      const taken = this.#files.get(candidate);
      if (!taken || isSameFile(taken, file) || TEXT_FILE.test(path)) return candidate;
    }
  }

  // A manifest may have several rows for one picture.
  #editsOf(path, row) {
    if (!this.#edits.has(path)) this.#edits.set(path, []);
    const rows = this.#edits.get(path);
    const instance = !this.manifest && this.#instances.get(path);
    rows[row] ??= { view: instance ? { instance, category: "" } : {} };
    return rows[row];
  }

  async #requestPlan() {
    const texts = {};
    for (const [path, file] of this.#files) {
      const isNeeded = this.manifest ? path === this.manifest : /\.txt$/.test(path);
      if (isNeeded && file.size <= MAX_TEXT_BYTES) texts[path] = await base64(file);
    }
    const { manifest, pattern } = this;
    return postJson("console/Plan", { files: [...this.#files.keys()], texts, manifest, pattern });
  }
}

export const draft = new Draft();

addEventListener("beforeunload", (event) => draft.pictures.length > 0 && event.preventDefault());
