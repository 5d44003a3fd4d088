// The welcome page. Each step is ticked from what the daemon has seen happen.

/**
 * @typedef {object} Setup
 * @property {string | null} record
 * @property {string} profile
 * @property {string} extension
 * @property {string[]} browsers
 * @property {string} [toolbar]
 * @property {{name: string, path: string, imported: boolean}[]} histories
 * @property {boolean} importing
 * @property {number} pending
 * @property {string} outcome
 */

const POLL_MS = 1000;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const form = (id) => /** @type {HTMLFormElement} */ (byId(id));

/**
 * @param {string} path
 * @param {object} [body]
 */
async function ask(path, body) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  const options = body ? { method: "POST", body: JSON.stringify(body), headers } : { headers };
  const response = await fetch(`/api/${path}`, options).catch(() => null);
  if (!response) throw new Error("Wayside is not running. Run “wayside” to start it.");
  if (response.status === 401) throw new Error("This link is used up. Run “wayside” for a new one.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {Error | null} error */
function say(error) {
  byId("problem").hidden = !error;
  byId("problem").textContent = error?.message ?? "";
}

/**
 * @param {string} step
 * @param {boolean} done
 */
function tick(step, done) {
  byId(step).classList.toggle("done", done);
  byId(step)
    .querySelector(".state")
    ?.replaceChildren(done ? "Done" : "");
}

/** @param {Setup} setup */
function drawOnce({ profile, extension, record, histories }) {
  byId("profile").textContent = profile;
  byId("extension").textContent = extension;
  /** @type {RadioNodeList} */ (form("recording").elements.namedItem("record")).value = record ?? "";
  const boxes = histories.map(({ name, path }) => {
    const label = Object.assign(document.createElement("label"), { title: path });
    const box = Object.assign(document.createElement("input"), {
      type: "checkbox",
      name: "path",
      value: path,
    });
    label.append(box, Object.assign(document.createElement("strong"), { textContent: name }));
    return label;
  });
  byId("histories").replaceChildren(...boxes);
  byId("start").hidden = !boxes.length;
  byId("steps").hidden = false;
}

async function refresh() {
  /** @type {Setup} */
  const setup = await ask("setup");
  if (byId("steps").hidden) drawOnce(setup);
  tick("choose", Boolean(setup.record));
  tick("load", setup.browsers.length > 0);
  tick("pin", setup.toolbar === "pinned");
  tick("import", !setup.importing && setup.histories.some(({ imported }) => imported));
  byId("paired").textContent = setup.browsers.length ? `Connected to ${setup.browsers.join(", ")}.` : "";
  byId("start").toggleAttribute("disabled", setup.importing || !setup.record);
  let outcome = setup.outcome;
  if (setup.importing) outcome = `Importing, with ${setup.pending} to go. You can close this page.`;
  else if (!setup.histories.length)
    outcome = "No browser’s history was found. “wayside import FILE” reads exports.";
  else if (!setup.record) outcome = "First choose what is recorded.";
  if (byId("outcome").textContent !== outcome) byId("outcome").textContent = outcome;
}

/**
 * @param {string} id
 * @param {(fields: FormData) => Promise<unknown>} send
 */
function onSubmit(id, send) {
  form(id).addEventListener("submit", (event) => {
    event.preventDefault();
    say(null);
    send(new FormData(form(id)))
      .then(refresh)
      .catch(say);
  });
}

onSubmit("recording", async (fields) => {
  await ask("settings", { record: fields.get("record") });
  // An extension that is loaded already sees the new address, and connects.
  history.replaceState(null, "", `#agreed-${Date.now()}`);
});
onSubmit("importing", async (fields) => {
  if (!fields.has("path")) throw new Error("Tick the histories to import.");
  await ask("setup/import", { paths: fields.getAll("path") });
});
byId("copy").addEventListener("click", () =>
  navigator.clipboard.writeText(byId("extension").textContent ?? ""),
);

const code = location.hash.slice(1);
history.replaceState(null, "", location.pathname);
if (/^\d/.test(code)) {
  const traded = await ask("pair", { code, name: "welcome page" }).catch(() => null);
  if (traded) sessionStorage.setItem("token", traded.token);
}
for (let failed = false; ; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
  if (document.hidden && !byId("steps").hidden) continue;
  const error = await refresh().catch((/** @type {Error} */ error) => error);
  if (error || failed) say(error ?? null);
  failed = Boolean(error);
}

export {};
