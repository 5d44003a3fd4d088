// The true state in words.

import { call } from "./client.js";
import { h } from "./dom.js";

/** @typedef {import("./client.js").View} View */
/** @typedef {{tone: "on" | "partial" | "off", headline: string, detail: string}} Status */

/**
 * What is being kept of the page in this window.
 * @param {View} view
 * @returns {Status}
 */
export function statusOf({ paused, verdict, site }) {
  if (paused) return { tone: "off", headline: "Paused", detail: "Nothing is recorded or suggested." };
  if (!verdict) return { tone: "off", headline: "Looking at this page…", detail: site };
  const detail = `${verdict.reason}.`;
  if (verdict.keep === "nothing") return { tone: "off", headline: "Not recording this page", detail };
  if (verdict.keep === "title")
    return { tone: "partial", headline: "Keeping address and title only", detail };
  return {
    tone: "on",
    headline: "Recording",
    detail: verdict.rule ? detail : `${site}, on this computer only.`,
  };
}

/**
 * A notice of whatever keeps visits from reaching the daemon.
 * @param {View} view
 */
export function trouble({ link, permitted, canStart, startProblem, daemonVersion }) {
  const count = link.waiting === 1 ? "1 visit is" : `${link.waiting.toLocaleString("en")} visits are`;
  const waiting = link.waiting ? `${count} waiting. ` : "";
  /** @type {(headline: string, ...detail: import("./dom.js").Child[]) => HTMLElement} */
  const notice = (headline, ...detail) =>
    h("div", { className: "notice" }, h("strong", {}, headline), h("p", {}, ...detail));

  if (!permitted) {
    const onclick = () => chrome.permissions.request({ origins: ["http://*/*", "https://*/*"] });
    const allow = h("button", { className: "link", key: "permit", onclick }, "Allow access");
    return notice("Site access is limited", "The browser keeps Wayside from some or all sites. ", allow);
  }
  const command = h("code", {}, "wayside");
  switch (link.state) {
    case "unreachable": {
      const start = h(
        "button",
        { className: "link", key: "start", onclick: () => call("start") },
        "Start it",
      );
      const remedy = canStart
        ? [startProblem && `${startProblem} `, start]
        : ["Start it with ", command, "."];
      return notice("Cannot reach the daemon", waiting, ...remedy);
    }
    case "busy":
      return notice("The daemon cannot store visits right now", waiting, "Wayside keeps trying.");
    case "refused":
      return notice("The daemon no longer knows this browser", waiting, "Pair it again.");
  }
  const { version } = chrome.runtime.getManifest();
  if (!daemonVersion || daemonVersion === version) return null;
  const onclick = () => chrome.runtime.reload();
  const reload = h("button", { className: "link", key: "reload", onclick }, "reload the extension");
  const versions = `The extension is ${version} and the daemon ${daemonVersion}. Run `;
  return notice("The versions differ", versions, command, ", then ", reload, ".");
}
