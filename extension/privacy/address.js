// Splits and cleans addresses as wayside/capture/urls.py does, with the data that the daemon serves.

/**
 * @typedef {object} UrlData
 * @property {number} max_length
 * @property {{names: string[], prefixes: string[], by_host: {host: string, names: string[]}[]}} tracking
 * @property {{name: string, names_if_opaque: string[], opaque: string, value: string, fragment: string}} secrets
 * @property {{subdomains: string[], segments: string[], hosts: string[]}} reference
 */

/** @typedef {{origin: string, host: string, path: string, query: string, fragment: string}} Address */

const ADDRESS =
  /^(https?:\/\/)(?:[^/\\?#]*@)?((?:\[[^\]/]*\]|[^/\\?#:@]+)(?::\d{0,5})?)([/\\][^?#]*)?(\?[^#]*)?(#.*)?$/is;
const HOST = /^(\[.+\]|[\w-]+(\.[\w-]+)*)$/;
const UNPRINTABLE = /[^ -~\u0080-\uffff]/;
const ROUTE = /^#[/!]/;
const NESTING = 3;

/**
 * The parts as written, less credentials, or null for what is no web address.
 * @param {string} url
 * @returns {Address | null}
 */
export function parse(url) {
  const match = ADDRESS.exec(url.trim());
  if (!match || UNPRINTABLE.test(match[0])) return null;
  const [, scheme = "", authority = "", path = "", query = "", fragment = ""] = match;
  const origin = scheme + authority;
  const host = URL.canParse(origin) ? new URL(origin).hostname.replace(/\.$/, "") : "";
  return HOST.test(host) ? { origin, host, path, query, fragment } : null;
}

/**
 * The steps of the path, then of a `#/route`, decoded and in lower case.
 * @param {Address} address
 */
export function segments({ path, fragment }) {
  const route = ROUTE.test(fragment) ? partition(fragment.slice(2), "?")[0] : "";
  return `${path}/${route}`
    .split(/[/\\]/)
    .filter(Boolean)
    .map((step) => decode(step).toLowerCase());
}

/**
 * The address less a fragment that only scrolls.
 * @param {string} url
 */
export function withoutAnchor(url) {
  const [page, mark, fragment] = partition(url, "#");
  return ROUTE.test(mark + fragment) && fragment.length > 1 ? url : page;
}

/**
 * The host as a person would name the site.
 * @param {string} url
 */
export function siteName(url) {
  return parse(url)?.host.replace(/^www\.(?=.*\.)/, "") ?? "";
}

/**
 * Unlike decodeURIComponent, this lets malformed escapes pass.
 * @param {string} text
 */
export function decode(text) {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split("%"), (hex) => Number.parseInt(hex, 16))),
  );
}

/**
 * @param {UrlData} data
 * @returns {(url: string) => string | null} The address less credentials, secrets and tracking.
 */
export function cleaner({ max_length, tracking, secrets }) {
  const secretName = new RegExp(secrets.name);
  const secretValue = new RegExp(secrets.value);
  const secretFragment = new RegExp(secrets.fragment);
  const opaque = new RegExp(secrets.opaque);
  const byHost = tracking.by_host.map(({ host, names }) => ({ host: new RegExp(host), names }));

  /** @type {(rawName: string, rawValue: string, depth?: number) => boolean} */
  const isSecret = (rawName, rawValue, depth = 0) => {
    const name = decodeForm(rawName).toLowerCase();
    const value = decodeForm(rawValue);
    if (secretName.test(name) || secretValue.test(value) || secretValue.test(name)) return true;
    if (secrets.names_if_opaque.includes(name) && opaque.test(value)) return true;
    const inner = depth < NESTING ? value.split(/[?&#;]/).slice(1) : [];
    return inner
      .map((part) => partition(part, "="))
      .some(([key, equals, rest]) => equals && isSecret(key, rest, depth + 1));
  };

  /** @type {(name: string, host: string) => boolean} */
  const isTracking = (name, host) =>
    tracking.names.includes(name) ||
    tracking.prefixes.some((prefix) => name.startsWith(prefix)) ||
    byHost.some((rule) => rule.names.includes(name) && rule.host.test(host));

  /** @type {(text: string, host: string) => string} */
  const cleanParameters = (text, host) => {
    const kept = text
      .slice(1)
      .split("&")
      .filter((part) => {
        const [name, equals, value] = partition(part, "=");
        if (!equals) return !secretValue.test(decodeForm(name));
        return !isTracking(decodeForm(name).toLowerCase(), host) && !isSecret(name, value);
      });
    return kept.length ? text.charAt(0) + kept.join("&") : "";
  };

  return (url) => {
    const address = url.length <= max_length && parse(url);
    if (!address) return null;
    const { origin, host, query } = address;
    const path = address.path.replace(/;([^/;=]+)=([^/;]*)/g, (whole, name, value) =>
      isSecret(name, value) ? "" : whole,
    );
    let [route, mark, parameters] = partition(address.fragment, "?");
    if (!ROUTE.test(route) || route.includes("=")) route = cleanParameters(route, host);
    if (secretFragment.test(route.slice(1))) route = "";
    parameters = cleanParameters(mark + parameters, host);
    return origin + path + cleanParameters(query, host) + (parameters ? (route || "#") + parameters : route);
  };
}

/**
 * Browsers title an untitled page with its address, secrets and all.
 * @param {string} title
 * @param {string} url
 */
export function cleanTitle(title, url) {
  const shown = title.replace(/^(https?:\/\/)?(www\.)?/, "");
  return shown.startsWith(siteName(url)) && /[?#;]\S*=/.test(shown) ? "" : title;
}

/** @param {string} text */
function decodeForm(text) {
  return decode(text.replaceAll("+", " "));
}

/**
 * @param {string} text
 * @param {string} mark
 * @returns {[string, string, string]}
 */
function partition(text, mark) {
  const at = text.indexOf(mark);
  return at < 0 ? [text, "", ""] : [text.slice(0, at), mark, text.slice(at + 1)];
}
