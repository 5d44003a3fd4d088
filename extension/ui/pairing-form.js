import { call } from "./client.js";
import { h } from "./dom.js";

/** @type {HTMLElement | undefined} */
let made;

/** Made on demand, since that starts the host, and then kept, so that a redraw loses nothing typed. */
export function pairingForm() {
  made ??= makeForm();
  return made;
}

function makeForm() {
  const problem = h("p", { id: "pairing-problem", className: "problem", role: "alert" });
  const button = h("button", { className: "primary" }, "Pair");
  const input = h("input", {
    id: "code",
    key: "code",
    placeholder: "47821-K7QM-3XWD",
    autocomplete: "off",
    spellcheck: false,
    required: true,
  });
  input.setAttribute("aria-describedby", problem.id);

  /** @param {() => Promise<unknown>} pair */
  async function attempt(pair) {
    problem.textContent = "";
    fields.disabled = true;
    await pair().catch((error) => {
      problem.textContent = error.message;
    });
    fields.disabled = false;
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    await attempt(() => call("pair", { code: input.value }));
    if (problem.textContent) input.select();
    else input.value = "";
  }

  /** @type {(label: string, apart: boolean, className?: string) => HTMLElement} */
  const choice = (label, apart, className = "") =>
    h("button", { type: "button", className, onclick: () => attempt(() => call("join", { apart })) }, label);

  const fields = h(
    "fieldset",
    {},
    h("label", { htmlFor: input.id }, "Run ", h("code", {}, "wayside pair"), " and enter its code"),
    h("div", { className: "row" }, input, button),
  );

  // Where the host can be reached, nothing needs typing.
  call("look").then(
    (seen) => {
      if (!seen) return;
      const others = [...new Set(seen.browsers)].join(", ");
      if (!others) return fields.replaceChildren(h("div", {}, choice("Start recording", false, "primary")));
      fields.replaceChildren(
        h(
          "p",
          {},
          `Wayside already learns from ${others}. Should this browser profile join in, or stay apart?`,
        ),
        h("div", { className: "row" }, choice("Share", false, "primary"), choice("Keep its own", true)),
      );
    },
    (error) => problem.append(error.message),
  );

  return h(
    "form",
    { className: "pairing", onsubmit },
    h("h2", {}, "Pair this browser"),
    h(
      "p",
      {},
      "Once paired, Wayside keeps the pages you read, unencrypted on this computer, to suggest what you need next. It leaves out mail, banking, sign-in and other private pages.",
    ),
    fields,
    problem,
  );
}
