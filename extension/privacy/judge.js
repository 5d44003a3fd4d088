// Decides what may be kept of a page as wayside/capture/privacy.py does, with the rules that the daemon serves.

import { decode, parse, segments } from "./address.js";

/** @typedef {"all" | "title" | "nothing"} Keep */
/** @typedef {{keep: Keep, reason: string, rule?: string}} Verdict `rule` is the user's, if that decided. */
/** @typedef {"places" | "subdomains" | "segments" | "always"} ListName */
/** @typedef {Verdict & {name?: string} & Partial<Record<ListName, string[]>>} Group */
/**
 * @typedef {object} RuleData
 * @property {Record<string, Keep>} own
 * @property {string | null} [recording] What the person chose to keep where they have no rule.
 * @property {import("./address.js").UrlData} urls
 * @property {{suffix: string, local: Verdict, secret_path: Verdict, signals: Record<string, Verdict>,
 *   recording: Record<string, Verdict>, groups: Group[], public: string[]}} privacy
 */
/** @typedef {{verdict: Verdict, labels: number, depth: number}} Match How narrowly a rule applies. */
/** @typedef {Map<string, {steps: string[], verdict: Verdict}[]>} Places */

const STRICTNESS = { all: 0, title: 1, nothing: 2 };
const LITERAL = /^\[|(^|\.)(\d+|0x[0-9a-f]*)$/;
const EXTENSION = /\.(php|aspx?|jsp|cgi|do|action|s?html?)$/;
/** @type {Verdict} */
const ORDINARY = { keep: "all", reason: "No rule applies" };
/** @type {Verdict} */
export const NOT_WEB = { keep: "nothing", reason: "It is not a web page" };

/**
 * @param {RuleData} data
 * @returns {(url: string, signals?: string[]) => Verdict}
 */
export function judger({ own, recording, urls, privacy }) {
  /** @param {ListName} list */
  const byWord = (list) =>
    new Map(
      privacy.groups.flatMap(({ keep, reason, [list]: words = [] }) =>
        words.map((word) => [word, { keep, reason }]),
      ),
    );
  const [subdomains, pathWords, always] = [byWord("subdomains"), byWord("segments"), byWord("always")];
  const places = index([...byWord("places")]);
  const publicPlaces = index(privacy.public.map((place) => [place, ORDINARY]));
  const ownPlaces = index(
    Object.entries(own).map(([rule, keep]) => [rule, { keep, reason: `Your rule for ${rule}`, rule }]),
  );
  const names = privacy.groups.flatMap(({ name, keep, reason }) =>
    name ? [{ pattern: new RegExp(name), verdict: { keep, reason } }] : [],
  );
  const suffix = new RegExp(privacy.suffix);
  const secretValue = new RegExp(urls.secrets.value);

  /** @type {(known: Places, host: string, path: string[]) => Match[]} */
  const at = (known, host, path) => {
    const labels = host.split(".");
    const owned = host.replace(suffix, "").split(".");
    return (LITERAL.test(host) ? [host] : labels).flatMap((label, i) => {
      const written = label === host ? [host] : [labels.slice(i).join(".")];
      if (i < owned.length) written.push([...owned.slice(i), "*"].join("."));
      return written
        .flatMap((name) => known.get(name) ?? [])
        .filter(({ steps }) => steps.every((step, n) => path[n] === step))
        .map(({ steps, verdict }) => ({ verdict, labels: labels.length - i, depth: steps.length }));
    });
  };

  /** @type {(host: string) => Match[]} */
  const byHost = (host) => {
    if (LITERAL.test(host) || !host.includes(".")) return [{ verdict: privacy.local, labels: 0, depth: 0 }];
    const before = host.replace(suffix, "").split(".");
    const owner = before.pop() ?? "";
    const size = host.split(".").length;
    return [
      ...names
        .filter(({ pattern }) => pattern.test(owner))
        .map(({ verdict }) => ({ verdict, labels: size - before.length, depth: 0 })),
      ...before.flatMap((label, i) => {
        const verdict = subdomains.get(label.replace(/\d+$/, ""));
        return verdict ? [{ verdict, labels: size - i, depth: 0 }] : [];
      }),
    ];
  };

  /** @type {(address: import("./address.js").Address, path: string[]) => Match[]} */
  const builtIn = (address, path) => {
    const matches = [...at(places, address.host, path), ...byHost(address.host)];
    path.forEach((segment, i) => {
      const word = segment.replace(/;.*/s, "").replace(EXTENSION, "");
      const verdict = always.get(word) ?? pathWords.get(word);
      if (verdict && (always.has(word) || !isSubject(urls.reference, address.host, path.slice(0, i)))) {
        matches.push({ verdict, labels: 0, depth: i + 1 });
      }
    });
    if (`${address.path}/${address.fragment}`.split("/").some((step) => secretValue.test(step))) {
      matches.push({ verdict: privacy.secret_path, labels: 0, depth: path.length + 1 });
    }
    return matches;
  };

  return (url, signals = []) => {
    if (signals.includes("private") && privacy.signals.private) return privacy.signals.private;
    const address = parse(url);
    if (!address) return NOT_WEB;
    const path = segments(address);
    let matches = at(publicPlaces, address.host, path).length ? [] : builtIn(address, path);
    for (const [name, verdict] of Object.entries(privacy.signals)) {
      if (signals.includes(name)) matches.push({ verdict, labels: 0, depth: 0 });
    }
    const elsewhere = privacy.recording[recording ?? "all"];
    if (elsewhere) matches.push({ verdict: elsewhere, labels: 0, depth: 0 });
    const [mine] = at(ownPlaces, address.host, path).sort((a, b) => b.labels - a.labels || b.depth - a.depth);
    if (mine) matches = [mine, ...matches.filter((m) => m.labels > mine.labels || m.depth > mine.depth)];
    const verdicts = matches.map((match) => match.verdict);
    return verdicts.sort((a, b) => STRICTNESS[b.keep] - STRICTNESS[a.keep])[0] ?? ORDINARY;
  };
}

/** @param {[string, Verdict][]} rules */
function index(rules) {
  /** @type {Places} */
  const places = new Map();
  for (const [place, verdict] of rules) {
    const [host = "", ...steps] = place.split("/");
    places.set(host, [...(places.get(host) ?? []), { steps: steps.map(decode), verdict }]);
  }
  return places;
}

/**
 * Whether the segment after these is what the page is about (`/wiki/Login`), and not what the page does.
 * @param {import("./address.js").UrlData["reference"]} reference
 * @param {string} host
 * @param {string[]} before
 */
function isSubject(reference, host, before) {
  if (/^\d+$/.test(before.at(-1) ?? "")) return false;
  const onReference =
    reference.subdomains.includes(host.replace(/\..*/, "")) ||
    reference.hosts.some((known) => `.${host}`.endsWith(`.${known}`));
  return before.some((segment) => reference.segments.includes(segment)) || (onReference && before.length > 0);
}
