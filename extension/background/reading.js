// Reads the page of the visit in progress: first whether it may be kept, then, once it has settled, its text.

import { copyPage } from "../page/copy.js";
import { inject, inspectionOf } from "./inject.js";
import { isSamePage, noteSignals } from "./pages.js";
import { notesOn } from "./responses.js";
import { currentRules } from "./rules.js";
import { currentVisit, inTurn, pageIn, startedAt, versionOf } from "./state.js";
import { amendPage, counts, report } from "./visits.js";

/** @typedef {import("./state.js").Visit} Visit */
/** @typedef {import("../page/watch.js").Inspection} Inspection */
/** @typedef {import("./rules.js").Rules} Rules */

const FRAMES = { patience: 3000, injectImmediately: true };

/** Resolves to whether it has read a page to the end. The waiting is done outside the "tracking" turn. */
export async function readCurrentPage() {
  const pageId = (await currentVisit.get())?.page.id;
  return inTurn(`reading:${pageId}`, async () => {
    const [visit, before] = await Promise.all([currentVisit.get(), currentRules()]);
    if (!visit || !before || visit.page.id !== pageId || visit.read === versionOf(visit.page)) return false;
    if (visit.page.failed || before.judge(visit.page.url, visit.page.signals).keep === "nothing")
      return false;

    // A first look without waiting, so that a page which is left at once still counts as a hop.
    if (!visit.page.inPage && !visit.queued) {
      const glance = await inspect(visit, false);
      if (!glance || !(await accept(visit, glance))) return false;
    }
    const inspection = await inspect(visit, true);
    const inspected = inspection && (await accept(visit, inspection));
    if (!inspected) return false;
    // The rules may have changed while the page settled.
    const rules = (await currentRules()) ?? before;
    const { page } = inspected;
    const version = versionOf(visit.page);
    const { keep } = rules.judge(page.url, page.signals);
    const mayCopy = inspection.isHtml && !page.failed && keep === "all";
    const wanted = mayCopy && counts(inspected) && page.copied !== version;
    const [copy] = (wanted && (await inject({ tabId: visit.tab }, copyPage, []))) || [];

    const done = await whileCurrent(visit, copy?.url ?? inspection.url, async (latest) => {
      // A rule that was made meanwhile leaves the page to be read again.
      if ((await currentRules())?.judge(page.url, page.signals).keep !== keep) return latest;
      // A page that has rewritten its address may show other text than the address on record.
      const moved = latest.queued && !isSamePage(latest.queued.url, rules.clean(latest.page.url) ?? "");
      const html = copy && !moved ? assemble(copy, rules) : undefined;
      const reported = await report({ ...latest, read: version }, { html });
      return copy && reported.queued ? amendPage(reported, { copied: version }) : reported;
    });
    return Boolean(done);
  });
}

/**
 * Sign-in and payment forms often come in frames of their own, after the page.
 * @param {{tabId: number, frameId: number}} frame
 */
export async function inspectFrame({ tabId, frameId }) {
  const [visit, rules] = await Promise.all([currentVisit.get(), currentRules()]);
  if (visit?.tab !== tabId || !rules) return false;
  if (rules.judge(visit.page.url, visit.page.signals).keep === "nothing") return false;
  const signals = await signalsIn(tabId, frameId);
  if (!signals.length) return false;
  await inTurn("tracking", () => noteSignals(tabId, visit.page.url, signals));
  return true;
}

/**
 * @param {Visit} visit
 * @param {boolean} settle
 * @returns {Promise<Inspection | undefined>}
 */
async function inspect({ tab: tabId }, settle) {
  const top = await inspectionOf(tabId, 0, settle);
  if (top === null || (top && !top.isHtml)) return describeTab(tabId);
  if (!top) return undefined;
  // One by one, so that a frame which never answers cannot hide what the others say.
  const frames = (await chrome.webNavigation.getAllFrames({ tabId }).catch(() => null)) ?? [];
  const inner = frames
    .filter((frame) => frame.parentFrameId >= 0)
    .map(({ frameId }) => signalsIn(tabId, frameId));
  return { ...top, signals: [...top.signals, ...(await Promise.all(inner)).flat()] };
}

/**
 * @param {number} tabId
 * @param {number} frameId
 */
async function signalsIn(tabId, frameId) {
  return (await inspectionOf(tabId, frameId, false, FRAMES))?.signals ?? [];
}

/**
 * Where no script runs, as in a PDF viewer, the tab still has an address and a title.
 * @param {number} tabId
 * @returns {Promise<Inspection | undefined>}
 */
async function describeTab(tabId) {
  const [tab, frame] = await Promise.all([
    chrome.tabs.get(tabId).catch(() => null),
    chrome.webNavigation.getFrame({ tabId, frameId: 0 }).catch(() => null),
  ]);
  const url = tab?.url;
  if (!url || tab.status !== "complete" || !frame || frame.errorOccurred) return undefined;
  // A site that the person has withheld from the extension is not recorded by this way round.
  if (!(await chrome.permissions.contains({ origins: [`${new URL(url).origin}/*`] }).catch(() => false)))
    return undefined;
  const title = tab.title ?? "";
  return {
    url,
    title,
    signals: [],
    loadedUrl: url,
    loadedAt: Date.now(),
    loadedAnew: false,
    status: 0,
    isHtml: false,
    entry: undefined,
  };
}

/**
 * @param {Visit} visit
 * @param {Inspection} inspection
 */
function accept(visit, { url, title, signals, loadedUrl, loadedAt, loadedAnew, status, entry, isHtml }) {
  return whileCurrent(visit, url, async (latest) => {
    const notes = await notesOn(loadedUrl);
    const unchecked = loadedAt < ((await startedAt.get()) ?? loadedAt) ? ["unchecked"] : [];
    return amendPage(
      { ...latest, title },
      {
        entry,
        isHtml,
        // The link that started the browser can load before the extension does.
        restored: latest.page.restored && !(loadedAnew && !latest.page.transition),
        signals: [...new Set([...(latest.page.signals ?? []), ...signals, ...notes.signals, ...unchecked])],
        // An application can move on from its error page without another load.
        failed: (notes.failed || status >= 400) && isSamePage(loadedUrl, url),
      },
    );
  });
}

/**
 * Updates the visit, unless the person or the page has moved on since `url` was seen in it.
 * @param {Visit} visit
 * @param {string} url
 * @param {(latest: Visit) => Promise<Visit>} update
 */
function whileCurrent(visit, url, update) {
  return inTurn("tracking", async () => {
    const [latest, page] = await Promise.all([currentVisit.get(), pageIn(visit.tab).get()]);
    if (latest?.id !== visit.id || page?.id !== visit.page.id) return null;
    if (page.loads !== visit.page.loads || !isSamePage(page.url, url)) return null;
    const updated = await update({ ...latest, page });
    await currentVisit.set(updated);
    return updated;
  });
}

/**
 * The markup, with its links cleaned and those to excluded pages left without an address.
 * @param {import("../page/copy.js").Copy} copy
 * @param {Rules} rules
 */
function assemble({ parts, links }, { clean, judge }) {
  const attributes = links.map(clean).map((url) => {
    if (!url || judge(url).keep === "nothing") return "";
    return ` href="${url.replaceAll("&", "&amp;").replaceAll('"', "%22")}"`;
  });
  return parts
    .map((part, i) => part + (attributes[i] ?? ""))
    .join("")
    .toWellFormed();
}
