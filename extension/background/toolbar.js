// The toolbar button: a badge for a nudge, and a grey icon while nothing is being recorded.

import { situation } from "./advice.js";
import { inTurn, pairing, paused } from "./state.js";

const BADGE_COLOUR = "#d9822b";

export function paintToolbar() {
  return inTurn("toolbar", async () => {
    const [paired, isPaused, windows] = await Promise.all([
      pairing.get(),
      paused.get(),
      chrome.windows.getAll(),
    ]);
    const title = isPaused ? "Wayside is paused" : paired ? "Wayside" : "Wayside is not paired yet";
    if (title !== (await chrome.action.getTitle({}))) {
      const prefix = title === "Wayside" ? "/icons/" : "/icons/grey-";
      await chrome.action.setIcon({ path: { 16: `${prefix}16.png`, 32: `${prefix}32.png` } });
      await chrome.action.setTitle({ title });
      // Otherwise a tab would show its old badge for a moment when it comes to the front.
      await Promise.all((await chrome.tabs.query({})).map((tab) => setBadge(tab.id, false)));
    }
    for (const { id } of windows) {
      if (id === undefined) continue;
      const { tab, answer } = await situation(id);
      await setBadge(tab?.id, Boolean(answer?.nudge));
    }
  });
}

/**
 * @param {number | undefined} tabId
 * @param {boolean} lit
 */
async function setBadge(tabId, lit) {
  if (tabId === undefined) return;
  try {
    if (lit) await chrome.action.setBadgeBackgroundColor({ tabId, color: BADGE_COLOUR });
    await chrome.action.setBadgeText({ tabId, text: lit ? "1" : "" });
  } catch {
    // The tab has closed.
  }
}
