import { ask } from "./daemon.js";
import { fetchRules } from "./rules.js";
import { link, pairing } from "./state.js";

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
  const token = String(json?.token);
  await fetchRules({ port, token });
  await pairing.set({ port, token, source: (await pairing.get())?.source ?? crypto.randomUUID() });
  await link.set({ state: "ok", waiting: 0 });
}

function browserName() {
  const { userAgentData } = /** @type {{userAgentData?: {brands: {brand: string}[]}}} */ (navigator);
  if (!userAgentData) return "Firefox";
  return userAgentData.brands.find(({ brand }) => !/brand|chromium/i.test(brand))?.brand ?? "Chromium";
}
