// Builds elements. Titles and reasons come from strangers, so nothing here ever parses markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & {key?: string}} properties `key` keeps the focus across redraws.
 * @param {Child[]} children
 */
export function h(tag, { key, ...properties }, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  if (key) element.dataset.key = key;
  element.append(...present(children));
  return element;
}

/**
 * @param {string} id
 * @param {Child[]} children
 */
export function redraw(id, ...children) {
  const region = byId(id);
  const focused = region.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  region.replaceChildren(...present(children));
  if (focused) focusOn(focused);
}

/** @param {string} key */
export function focusOn(key) {
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus();
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}
