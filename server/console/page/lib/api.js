// The server's routes, which docs/console.md describes.

const BUSY = 429;
const RETRIES = 4;
// A request may have 256 MiB, and Base64 adds a third.
const MAX_FILE_BYTES = 160 << 20;

/** A failure in the server's words. `code` is a gRPC status, such as "NOT_FOUND". */
class ApiError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** A token stays in this tab, and no other site can make the browser send it. */
export const session = {
  name: "",
  isOperator: false,
  onExpiry() {},
  get token() {
    return sessionStorage.getItem("token") ?? "";
  },
  set token(token) {
    sessionStorage.setItem("token", token);
  },
};

function unreachable(error) {
  if (error.name === "AbortError") throw error;
  const message = "Cannot reach the server. Check that it is running, and your connection.";
  throw new ApiError({ code: "UNAVAILABLE", message });
}

async function failureOf(response) {
  const fallback = { code: "UNKNOWN", message: `The server answered ${response.status}.` };
  const body = await response.json().catch(() => ({}));
  return new ApiError(body.error ?? fallback);
}

/** The response, if it is a success. A busy server is asked again. */
export async function post(path, body, signal) {
  const headers = session.token ? { Authorization: `Bearer ${session.token}` } : {};
  for (let attempt = 0; ; attempt++) {
    const response = await fetch(path, { method: "POST", body, headers, signal }).catch(
      unreachable,
    );
    if (response.ok) return response;
    if (response.status === 401) session.onExpiry();
    if (response.status !== BUSY || attempt === RETRIES) throw await failureOf(response);
    await new Promise((resolve) => setTimeout(resolve, 200 * 2 ** attempt));
  }
}

export async function postJson(path, request, signal) {
  return (await post(path, JSON.stringify(request), signal)).json();
}

export function call(method, request = {}, signal = undefined) {
  return postJson(`v1/${method}`, request, signal);
}

/** Every page of a List call, whose items are in the field `key`. */
export async function listAll(method, key, request, signal) {
  const items = [];
  let token = "";
  do {
    const page = await call(method, { ...request, page_size: 1000, page_token: token }, signal);
    items.push(...page[key]);
    token = page.next_page_token;
  } while (token);
  return items;
}

/** The responses of a call that streams them. */
export async function* stream(method, request) {
  const response = await post(`v1/${method}`, JSON.stringify(request));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let rest = ""; ; ) {
      const { value, done } = await reader.read().catch(unreachable);
      if (done) return;
      const lines = (rest + value).split("\n");
      rest = lines.pop();
      for (const message of lines.map((line) => JSON.parse(line))) {
        if (message.error) throw new ApiError(message.error);
        yield message;
      }
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** One ViewResult per view. */
export async function addViews(views) {
  const lines = views.map((view) => JSON.stringify(view)).join("\n");
  return (await (await post("v1/AddObjects", lines)).json()).results;
}

function checkSize({ name, size }) {
  if (size <= MAX_FILE_BYTES) return;
  throw new Error(`“${name}” is too large; the limit is ${MAX_FILE_BYTES >> 20} MiB.`);
}

/** A file as an upright JPEG, with the size of the upright original. */
export async function preview(file, side, signal) {
  checkSize(file);
  const response = await post(`console/Preview?side=${side}`, file, signal);
  const [width, height] = response.headers.get("Picture-Size").split("x").map(Number);
  return { jpeg: await response.blob(), width, height };
}

/** A file's bytes as Protobuf's JSON has them. */
export function base64(file) {
  return new Promise((resolve, reject) => {
    checkSize(file);
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`Cannot read ${file.name}; has it moved or changed?`));
    reader.readAsDataURL(file);
  });
}
