// How readily the badge lights. The setting is the daemon's, so it cannot change while that is away.

import { call } from "../ui/client.js";
import { h } from "../ui/dom.js";
import { showProblem } from "../ui/toast.js";

/** @type {[import("../background/commands.js").Nudges, string][]} */
const CHOICES = [
  ["quiet", "Quiet"],
  ["normal", "Normal"],
  ["eager", "Eager"],
];

export function nudgeChoice() {
  const labels = CHOICES.map(([choice, label]) => {
    const onchange = () => call("nudges", { choice }).catch((error) => load().then(() => showProblem(error)));
    return h(
      "label",
      {},
      h("input", { type: "radio", name: "nudges", value: choice, key: choice, onchange }),
      label,
    );
  });
  const element = h(
    "fieldset",
    { disabled: true },
    h("legend", {}, "Nudges"),
    h("div", { className: "segments" }, ...labels),
  );
  let available = false;

  async function load() {
    const chosen = await call("nudges", {}).catch(() => null);
    for (const input of element.querySelectorAll("input")) input.checked = input.value === chosen;
    element.disabled = !chosen;
  }

  return {
    element,
    /** @param {boolean} now */
    setAvailable(now) {
      if (now !== available) load();
      available = now;
    },
  };
}
