import { ask } from "./daemon.js";
import { witnesses } from "./forgetting.js";
import { askHost } from "./host.js";
import { fetchRules } from "./rules.js";
import { inTurn, introduced, link, pairing } from "./state.js";

/**
 * Trades the code from `wayside pair` for a token. The rules are fetched before anything can be recorded.
 * @param {string} typed
 */
export async function pair(typed) {
  const code = typed
    .replace(/\s/g, "")
    .replace(/\p{Pd}/gu, "-")
    .toUpperCase();
  const port = Number(/^(\d{1,5})-[A-Z0-9]{4}-[A-Z0-9]{4}$/.exec(code)?.[1]);
  if (!(port > 0 && port < 65536))
    throw new Error("That is not a pairing code. One looks like 47821-K7QM-3XWD.");
  const { json } = await ask("POST", "pair", { code, name: browserName() }, { port });
  await adopt({ port, token: String(json?.token) });
}

/**
 * Whether the host is there, and which browsers it has paired.
 * @returns {Promise<{agreed: boolean, browsers: string[]} | null>}
 */
export const look = () => askHost({ action: "look" });

/** @param {boolean} apart To keep a profile of its own, and not share the one that other browsers use. */
export async function join(apart) {
  const profile = apart ? null : (await pairing.get())?.profile;
  const answer = await askHost({ action: "pair", name: browserName(), apart, profile });
  if (!answer) throw new Error("Wayside is not set up for this browser. Run “wayside”.");
  await adopt({ ...answer, native: true });
}

/** The first browser needs no click, once its user has agreed on the welcome page. Others are asked. */
export function joinIfInvited() {
  return inTurn("pairing", async () => {
    const seen = (await pairing.get()) ? null : await look().catch(() => null);
    if (seen?.agreed && !seen.browsers.length) await join(false).catch(() => null);
  });
}

/** Tells the daemon what this browser is called, and whether the welcome page may tick its pinning. */
export async function introduce(isNew = false) {
  const [{ isOnToolbar: pinned }, paired] = await Promise.all([
    chrome.action.getUserSettings(),
    pairing.get(),
  ]);
  if (!paired || (!isNew && (await introduced.get()) === String(pinned))) return;
  const about = {
    source: paired.source,
    name: browserName(),
    pinned,
    witnesses: isNew ? await witnesses() : [],
  };
  await ask("POST", "browser", about).then(
    () => introduced.set(String(pinned)),
    () => null,
  );
}

/** @param {Omit<import("./state.js").Pairing, "source">} daemon */
async function adopt(daemon) {
  await fetchRules(daemon);
  await pairing.set({ ...daemon, source: (await pairing.get())?.source ?? crypto.randomUUID() });
  await link.set({ state: "ok", waiting: 0 });
  await introduce(true);
}

function browserName() {
  const { userAgentData } = /** @type {{userAgentData?: {brands: {brand: string}[]}}} */ (navigator);
  if (!userAgentData) return "Firefox";
  return userAgentData.brands.find(({ brand }) => !/brand|chromium/i.test(brand))?.brand ?? "Chromium";
}
