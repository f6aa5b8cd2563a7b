import { session } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { startRouter } from "./lib/router.js";
import { watchStatus } from "./lib/status.js";
import { addPage } from "./pages/add/page.js";
import { comparePage } from "./pages/compare.js";
import { objectPage } from "./pages/object/page.js";
import { objectsPage } from "./pages/objects.js";
import { signIn } from "./pages/sign_in.js";
import { trainPage } from "./pages/train/page.js";
import { tryPage } from "./pages/try/page.js";
import { versionsPage } from "./pages/versions.js";
import { shell } from "./ui/shell.js";

const PAGES = {
  objects: { render: objectsPage },
  object: { render: objectPage, section: "objects" },
  add: { render: addPage, forOperators: true },
  train: { render: trainPage, forOperators: true },
  try: { render: tryPage },
  versions: { render: versionsPage },
  compare: { render: comparePage, section: "versions" },
};

// A file that misses a drop zone would otherwise replace the console.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

await signIn(document.body);
// A token that is withdrawn leads back to the form.
session.onExpiry = () => location.reload();
const main = h("main", { tabindex: -1 });
document.body.replaceChildren(...shell(main));
await watchStatus();
startRouter(main, PAGES);
