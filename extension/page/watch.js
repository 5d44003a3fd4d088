/**
 * @typedef {object} Inspection
 * @property {string} url
 * @property {string} title
 * @property {string[]} signals What the page shows that bears on privacy.
 * @property {string} loadedUrl The address that the document was fetched from.
 * @property {number} loadedAt
 * @property {boolean} loadedAnew Whether the load was no reload and no return.
 * @property {number} status
 * @property {boolean} isHtml
 * @property {string | undefined} entry The history entry, which replaceState keeps and pushState does not.
 */

/** @typedef {{type: "signals", url: string, signals: string[]} | {type: "changed", url: string}} PageNews */

/**
 * Watches a frame: answers the background's requests to inspect it, and tells of private fields and late text.
 * It is injected as a function, so it can use nothing outside itself. It reads no field's value.
 * It returns at once, since Chromium holds a page's load event back until an injected function's promise settles.
 */
export function watchPage() {
  const world = /** @type {{waysideWatches?: boolean}} */ (globalThis);
  if (world.waysideWatches) return true;

  const QUIET_MS = 400;
  const SETTLE_LIMIT_MS = 2000;
  const SLICE_MS = 8;
  const POLL_MS = 700;
  // Text that comes later than this is a feed or a ticker, not the page arriving.
  const LATE_TEXT_MS = 20_000;
  const LATE_TEXT_LENGTH = 200;
  const CARD = /cc-(number|csc|exp)|(card|\bcc)[\s_-]?(num|no\b)|credit[\s_-]?card|\bcv[vc]2?\b|\biban\b/i;
  const NOT_TYPED_INTO = ["hidden", "checkbox", "radio", "submit", "button", "reset", "image", "search"];
  const isTop = window === window.top;

  /** @type {Map<Element, string>} Private fields, shown or not. */
  const fields = new Map();
  /** @type {Set<Element>} Custom elements that may yet gain a shadow root. */
  const undefinedElements = new Set();
  /** @type {Set<Element | ShadowRoot>} */
  const unscanned = new Set([document.documentElement]);
  const stop = new AbortController();
  let scanning = Promise.resolve();
  let lastChange = performance.now();
  let told = { url: "", at: 0, title: "", signals: /** @type {string[]} */ ([]), added: 0, armed: false };
  let timer = 0;

  /** @param {number} ms */
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** @param {Element} element */
  function shadowOf(element) {
    if (!(element instanceof HTMLElement)) return null;
    const inFirefox = /** @type {{openOrClosedShadowRoot?: ShadowRoot}} */ (element);
    return chrome.dom?.openOrClosedShadowRoot(element) ?? inFirefox.openOrClosedShadowRoot ?? null;
  }

  /** @param {Element} element */
  function kindOf(element) {
    /** @param {string[]} names */
    const described = (...names) => names.map((name) => element.getAttribute(name) ?? "").join(" ");
    if (element instanceof HTMLIFrameElement) return CARD.test(described("title", "name")) && "payment";
    if (!(element instanceof HTMLInputElement) || NOT_TYPED_INTO.includes(element.type)) return false;
    if (CARD.test(described("autocomplete", "name", "id", "placeholder", "aria-label"))) return "payment";
    return /password|one-time-code/i.test(described("type", "autocomplete")) && "password";
  }

  /** @param {Element} element */
  function examine(element) {
    const kind = kindOf(element);
    if (kind) fields.set(element, kind);
    const shadow = shadowOf(element);
    if (shadow) {
      observe(shadow);
      unscanned.add(shadow);
    } else if (element.localName.includes?.("-") && !element.matches(":defined")) {
      undefinedElements.add(element);
    }
  }

  async function scanNow() {
    let deadline = performance.now() + SLICE_MS;
    for (const root of unscanned) {
      unscanned.delete(root);
      if (!root.isConnected) continue;
      // Unlike a TreeWalker, this keeps its place when the page removes nodes between slices.
      const nodes = document.createNodeIterator(root, NodeFilter.SHOW_ELEMENT);
      for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
        examine(/** @type {Element} */ (node));
        if (performance.now() > deadline) {
          await sleep(0);
          deadline = performance.now() + SLICE_MS;
        }
      }
    }
  }

  function scan() {
    scanning = scanning.then(scanNow, scanNow);
    return scanning;
  }

  /** @param {Element} field */
  function isShown(field) {
    if (innerWidth < 10 || innerHeight < 10) return false;
    if (!field.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
    const { width, height, right, bottom } = field.getBoundingClientRect();
    return width > 1 && height > 1 && right + scrollX > 0 && bottom + scrollY > 0;
  }

  function signals() {
    const found = new Set();
    for (const [field, kind] of fields) {
      if (!field.isConnected) fields.delete(field);
      else if (!found.has(kind) && isShown(field)) found.add(kind);
    }
    if (!isTop) return [...found];
    for (const meta of document.getElementsByTagName("meta")) {
      const said = `${meta.name || meta.httpEquiv}: ${meta.content}`;
      if (/^(robots|x-robots-tag): (.*,)?\s*(noindex|none)\b/i.test(said)) found.add("noindex");
      if (/^cache-control: .*\bno-store\b/i.test(said)) found.add("no-store");
      if (/^rating: (adult|RTA-)/i.test(said)) found.add("adult");
    }
    if (document.designMode === "on" || document.body?.isContentEditable) found.add("editable");
    return [...found];
  }

  /** @param {PageNews} news */
  async function tell(news) {
    try {
      await chrome.runtime.sendMessage(news);
    } catch {
      // Without an id the extension was removed or replaced, and nobody is listening any more.
      if (!chrome.runtime?.id) stop.abort();
    }
  }

  async function check() {
    for (const element of undefinedElements) {
      if (element.isConnected && !element.matches(":defined")) continue;
      undefinedElements.delete(element);
      unscanned.add(element);
    }
    await scan();
    timer = 0;
    const shown = signals();
    if (shown.some((signal) => !told.signals.includes(signal))) {
      told.signals = shown;
      tell({ type: "signals", url: location.href, signals: shown });
    }
    if (awaitsText() && (told.added >= LATE_TEXT_LENGTH || told.title !== document.title)) {
      told.armed = false;
      tell({ type: "changed", url: location.href });
    }
    // A style can show a field without any change to the tree.
    if (fields.size || undefinedElements.size || unscanned.size) schedule();
  }

  function awaitsText() {
    return isTop && told.armed && performance.now() - told.at < LATE_TEXT_MS;
  }

  function schedule() {
    if (!timer && !document.hidden && !stop.signal.aborted) timer = window.setTimeout(check, POLL_MS);
  }

  const observer = new MutationObserver((records) => {
    // A hidden tab is not scanned, so remember the whole page once, not each of its changes.
    if (document.hidden || unscanned.size + records.length > 5000) {
      unscanned.clear();
      unscanned.add(document.documentElement);
      told.added = LATE_TEXT_LENGTH;
    } else {
      for (const { type, target, addedNodes } of records) {
        for (const node of type === "attributes" ? [target] : addedNodes) {
          if (node instanceof Element) unscanned.add(node);
          if (told.added < LATE_TEXT_LENGTH) told.added += node.textContent?.length ?? 0;
        }
      }
    }
    lastChange = performance.now();
    schedule();
  });

  /** @param {Node} root */
  function observe(root) {
    const attributeFilter = ["type", "autocomplete", "content", "contenteditable"];
    observer.observe(root, { subtree: true, childList: true, attributeFilter });
  }

  observe(document);
  stop.signal.addEventListener("abort", () => observer.disconnect());
  document.addEventListener("visibilitychange", schedule, { signal: stop.signal });
  // Typing a password and leaving can be quicker than the poll.
  addEventListener(
    "focusin",
    () => {
      let focused = document.activeElement;
      for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
      const kind = focused && kindOf(focused);
      if (kind) tell({ type: "signals", url: location.href, signals: [kind] });
    },
    { capture: true, signal: stop.signal },
  );

  /**
   * @param {boolean} settling Whether to wait until the page has stopped changing.
   * @returns {Promise<Inspection>}
   */
  async function inspect(settling) {
    const start = performance.now();
    if (told.url !== location.href) lastChange = start;
    while (settling && performance.now() < Math.min(lastChange + QUIET_MS, start + SETTLE_LIMIT_MS)) {
      await sleep(QUIET_MS / 4);
    }
    await scan();
    const url = location.href;
    const at = told.url === url ? told.at : performance.now();
    told = { url, at, title: document.title, signals: signals(), added: 0, armed: true };
    schedule();
    const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    return {
      url,
      title: told.title,
      signals: told.signals,
      loadedUrl: load?.name ?? url,
      loadedAt: performance.timeOrigin,
      loadedAnew: load?.type === "navigate",
      status: load?.responseStatus ?? 0,
      isHtml: /html$|xhtml|^text\/plain$/.test(document.contentType),
      entry: globalThis.navigation?.currentEntry?.key,
    };
  }

  chrome.runtime.onMessage.addListener((/** @type {{settle: boolean}} */ { settle }, _sender, answer) => {
    inspect(settle).then(answer, () => answer(null));
    return true;
  });
  world.waysideWatches = true;
  return true;
}
