// What the panel says whichever page is in front.

import { call, windowId } from "../ui/client.js";
import { h } from "../ui/dom.js";
import { offerToForget } from "../ui/forget-box.js";
import { sourcesForm } from "../ui/sources.js";
import { showProblem } from "../ui/toast.js";

/** @typedef {import("../ui/client.js").View} View */

const HOUR_MS = 3_600_000;

/** These two stay across redraws, and so stay open. */
const sources = h(
  "details",
  {},
  h("summary", { key: "offer" }, "Get new pages from feeds and web search"),
  sourcesForm({}, (chosen) => call("chooseSources", chosen).catch(showProblem)),
);
const forgetChoices = h("div", { className: "row" });
const forgetMenu = h("details", {}, h("summary", { key: "forget" }, "Forget…"), forgetChoices);

/** @param {View} view */
export function unfinished({ notices }) {
  if (!notices?.unfinished.length) return null;
  const items = notices.unfinished.map(({ id, label }) => {
    /** @type {(text: string, command: "resume" | "finish") => HTMLElement} */
    const action = (text, command) =>
      h(
        "button",
        {
          key: `${command} ${id}`,
          ariaLabel: `${text}: ${label}`,
          onclick: () => call(command, { windowId, id }).catch(showProblem),
        },
        text,
      );
    return h(
      "li",
      { className: "row" },
      h("span", { dir: "auto" }, label),
      action("Resume", "resume"),
      action("Done", "finish"),
    );
  });
  const heading = "Pick up where you left off";
  return h(
    "section",
    { className: "unfinished", ariaLabel: heading },
    h("h2", {}, heading),
    h("ul", {}, ...items),
  );
}

/** @param {View} view */
export function footer({ notices, site, url }) {
  /** @type {(label: string, what: string, selection: () => import("../background/forgetting.js").Selection) => HTMLElement} */
  const choice = (label, what, selection) => {
    const onclick = () => {
      forgetMenu.open = false;
      offerToForget(what, selection()).catch(showProblem);
    };
    return h("button", { key: `forget ${label}`, onclick }, label);
  };
  forgetChoices.replaceChildren(
    ...(url
      ? [choice("This page", "this page", () => ({ url })), choice("This site", site, () => ({ site }))]
      : []),
    choice("The last hour", "the last hour", () => ({ since: new Date(Date.now() - HOUR_MS).toISOString() })),
    h(
      "button",
      { key: "forget more", onclick: () => call("dashboard", { view: "settings" }).catch(showProblem) },
      "More…",
    ),
  );
  return h("footer", {}, notices?.offer_sources && sources, forgetMenu);
}
