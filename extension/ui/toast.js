// A line at the foot of the page. It has no timer, so there is always time to undo.

import { focusOn, h, redraw } from "./dom.js";

/**
 * @param {string} message
 * @param {() => Promise<unknown>} undo
 */
export function showUndo(message, undo) {
  const onclick = () => undo().then(clearToast, showProblem);
  show(message, h("button", { className: "link", key: "undo", onclick }, "Undo"));
  // The button that had the focus has gone with its suggestion.
  focusOn("undo");
}

/** @param {Error} error */
export function showProblem(error) {
  show(error.message);
}

/** @param {string} message */
export function showMessage(message) {
  show(message);
}

export function clearToast() {
  redraw("toast");
}

/**
 * @param {string} message
 * @param {HTMLElement} [action]
 */
function show(message, action) {
  const dismiss = h("button", { className: "dismiss", ariaLabel: "Dismiss", onclick: clearToast }, "×");
  redraw("toast", h("p", {}, message), action, dismiss);
}
