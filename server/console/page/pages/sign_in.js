import { postJson, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, card, failure, field } from "../ui/controls.js";
import { form } from "../ui/dialog.js";
import { brand } from "../ui/shell.js";

async function identify() {
  const { name, role } = await postJson("console/Session", {});
  Object.assign(session, { name, isOperator: role === "operator" });
}

function tokenForm(onSuccess) {
  const token = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  const hint = "Paste the text of your .token file. It is kept until you close this tab.";
  const submit = button("Sign in", { kind: "primary", type: "submit" });
  return form(field("Token", token, hint), submit, async () => {
    if (/[^!-~]/.test(token.value.trim())) throw new Error("A token has no spaces or accents.");
    session.token = token.value.trim();
    await identify();
    onSuccess();
  });
}

/** Returns once the server knows who this is, which may take a token. */
export async function signIn(container) {
  try {
    await identify();
  } catch (error) {
    await new Promise((resolve) => {
      const content =
        error.code === "UNAUTHENTICATED"
          ? [h("h1", {}, "Sign in"), tokenForm(resolve)]
          : failure(error, button("Try again", { onclick: () => location.reload() }));
      fill(container, h("main", { class: "door" }, brand(), card("", content)));
    });
  }
}
