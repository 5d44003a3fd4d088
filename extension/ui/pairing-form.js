import { call } from "./client.js";
import { h } from "./dom.js";

/** Make one and keep it, so that a redraw does not lose what has been typed. */
export function pairingForm() {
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

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    problem.textContent = "";
    button.disabled = true;
    try {
      await call("pair", { code: input.value });
      input.value = "";
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
      input.select();
    }
    button.disabled = false;
  }

  return h(
    "form",
    { className: "pairing", onsubmit },
    h("h2", {}, "Pair this browser"),
    h(
      "p",
      {},
      "Once paired, Wayside keeps the pages you read, on this computer, to suggest what you need next. It leaves out mail, banking, sign-in and other private pages.",
    ),
    h("label", { htmlFor: input.id }, "Run ", h("code", {}, "wayside pair"), " and enter its code"),
    h("div", { className: "row" }, input, button),
    problem,
  );
}
