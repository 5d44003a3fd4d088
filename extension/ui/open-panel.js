/**
 * Browsers allow this only in direct answer to a click or a key, so nothing may be awaited before it.
 * @param {number} windowId
 * @returns {Promise<void>}
 */
export function openPanel(windowId) {
  const { sidebarAction } = /** @type {{sidebarAction?: {open(): Promise<void>}}} */ (chrome);
  return sidebarAction ? sidebarAction.open() : chrome.sidePanel.open({ windowId });
}
