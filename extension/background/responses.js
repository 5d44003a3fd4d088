// What only a response's headers tell: that it is an error, or asks not to be stored or indexed.
// Notes are kept by address, because a page can come back from a cache without a request.

import { inTurn, responses } from "./state.js";

/** @typedef {{signals: string[], failed: boolean, at: number}} Notes */

const REMEMBERED = 1000;

/** @param {string} url */
const keyOf = (url) => url.replace(/#.*/s, "").slice(0, 1000);

/** @param {chrome.webRequest.OnHeadersReceivedDetails} response */
export function noteResponse({ url, type, statusCode, responseHeaders = [], timeStamp }) {
  /** @param {string} wanted */
  const header = (wanted) =>
    responseHeaders.flatMap(({ name, value }) => (name.toLowerCase() === wanted ? [value] : [])).join(",");
  if (type !== "main_frame" && !header("content-type").includes("html")) return;
  if (statusCode >= 300 && statusCode < 400) return;

  /** @type {string[]} */
  const signals = [];
  if (/\bno-store\b/i.test(header("cache-control"))) signals.push("no-store");
  if (/\bnoindex\b|(^|,)\s*none\b/i.test(header("x-robots-tag"))) signals.push("noindex");
  if (/^RTA-/i.test(header("rating"))) signals.push("adult");
  const failed = statusCode >= 400;

  inTurn("tracking", async () => {
    const { [keyOf(url)]: earlier, ...others } = await responses.get();
    const notable = failed || signals.length > 0;
    if (!notable && !earlier) return;
    const kept = Object.entries(others).sort(([, a], [, b]) => b.at - a.at);
    if (notable) kept.unshift([keyOf(url), { signals, failed, at: timeStamp }]);
    await responses.set(Object.fromEntries(kept.slice(0, REMEMBERED)));
  });
}

/** @param {string} url */
export async function notesOn(url) {
  return (await responses.get())[keyOf(url)] ?? { signals: [], failed: false, at: 0 };
}
