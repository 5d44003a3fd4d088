/**
 * @typedef {object} Copy
 * @property {string} url
 * @property {string[]} parts The markup, cut where a link's address belongs, so that it can be cleaned first.
 * @property {string[]} links `links[i]` goes after `parts[i]`.
 */

/**
 * Writes out what a reader sees of the document, without scripts, styles, form controls or editable regions.
 * It is injected as a function, so it can use nothing outside itself. It works in slices, so the page stays
 * responsive; a giant page is cut.
 * @returns {Promise<Copy>}
 */
export async function copyPage() {
  const MAX_LENGTH = 1_500_000;
  const MAX_DEPTH = 200;
  const SLICE_MS = 8;
  const LEFT_OUT = `script, style, noscript, template, link, meta, base, title, svg, canvas, iframe, frame,
    object, embed, video, audio, img, picture, input, textarea, select, datalist, output, button, dialog,
    [role=textbox], [role=searchbox], [role=combobox], .monaco-editor, .CodeMirror, .cm-editor, .ace_editor`;
  const ATTRIBUTES = ["id", "class", "role", "lang", "rel", "itemprop"];
  const EMPTY = ["br", "hr", "wbr", "col", "area", "source", "track"];

  /** @type {Copy} */
  const copy = { url: location.href, parts: [], links: [] };
  let part = "";
  let length = 0;

  /** @param {string} text */
  const escaped = (text) => text.slice(0, MAX_LENGTH).replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

  /** @param {string} markup */
  function write(markup) {
    part += markup;
    length += markup.length;
  }

  /** @param {string} address */
  function cutFor(address) {
    if (!/^https?:/.test(address)) return;
    copy.parts.push(part);
    copy.links.push(address);
    length += address.length;
    part = "";
  }

  /** @param {Element} element */
  function isLeftOut(element) {
    if (element.matches(LEFT_OUT)) return true;
    if (element instanceof HTMLElement && element.isContentEditable) return true;
    return !element.checkVisibility() && getComputedStyle(element).display === "none";
  }

  /**
   * The children as they are drawn: a shadow tree's in place of the host's own.
   * @param {Element} element
   * @returns {Iterator<Node>}
   */
  function childrenOf(element) {
    if (element instanceof HTMLSlotElement && element.assignedNodes().length) {
      return element.assignedNodes().values();
    }
    return (element.shadowRoot ?? element).childNodes.values();
  }

  /** @param {Element} element */
  function open(element) {
    // Extractors discard forms, and some sites wrap the whole page in one.
    const name = element instanceof HTMLFormElement ? "div" : element.localName.replace(/[^\w-]/g, "");
    write(`<${name}`);
    for (const attribute of ATTRIBUTES) {
      const value = element.getAttribute(attribute);
      if (value) write(` ${attribute}="${escaped(value.slice(0, 200))}"`);
    }
    if (element instanceof HTMLAnchorElement) cutFor(element.href);
    write(">");
    return EMPTY.includes(name) ? "" : `</${name}>`;
  }

  const description = document.querySelector("meta[name=description i]")?.getAttribute("content");
  write(`<!doctype html><html lang="${escaped(document.documentElement.lang ?? "")}"><head>`);
  if (description) write(`<meta name="description" content="${escaped(description.slice(0, 1000))}">`);
  const feed = document.querySelector(
    "link[rel~=alternate i][href]:is([type*='rss+' i], [type*='atom+' i], [type*='feed+' i])",
  );
  if (feed instanceof HTMLLinkElement) {
    write(`<link rel="alternate" type="${escaped(feed.type.slice(0, 50))}"`);
    cutFor(feed.href);
    write(">");
  }
  write("</head>");

  /** @type {{children: Iterator<Node>, closing: string}[]} */
  const stack = [{ children: (document.body ? [document.body] : []).values(), closing: "</html>" }];
  let deadline = performance.now() + SLICE_MS;
  for (let parent = stack.at(-1); parent; parent = stack.at(-1)) {
    const node = length < MAX_LENGTH ? parent.children.next().value : undefined;
    if (!node) {
      write(parent.closing);
      stack.pop();
    } else if (node instanceof Text) {
      write(escaped(node.data));
    } else if (node instanceof Element && !isLeftOut(node)) {
      stack.push({ children: childrenOf(node), closing: stack.length < MAX_DEPTH ? open(node) : " " });
    }
    if (performance.now() > deadline) {
      await new Promise((resolve) => setTimeout(resolve));
      deadline = performance.now() + SLICE_MS;
    }
  }
  copy.parts.push(part);
  // If the page moved on between slices, the caller must see that this is not the page it asked for.
  copy.url = location.href;
  return copy;
}
