// The true state in words.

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
export function trouble({ link, permitted }) {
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
  switch (link.state) {
    case "unreachable":
      return notice(
        "Cannot reach the daemon",
        waiting,
        "Start it with ",
        h("code", {}, "wayside serve"),
        ".",
      );
    case "busy":
      return notice("The daemon cannot store visits right now", waiting, "Wayside keeps trying.");
    case "refused":
      return notice("The daemon no longer knows this browser", waiting, "Pair it again.");
    default:
      return null;
  }
}
