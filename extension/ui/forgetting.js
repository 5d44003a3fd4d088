// What is said before something is forgotten, in the panel, the popup and the dashboard.

import { counted } from "./counted.js";
import { h } from "./dom.js";

/**
 * @typedef {{visits: number, pages: number, pages_kept: number, examples: {url: string, title: string}[],
 *   backups: string[], problems?: string[]}} Preview
 */

/** @type {(found: Preview) => string} */
export const extent = ({ visits, pages }) =>
  counted(visits, "visit") + (pages ? ` and ${counted(pages, "page")}` : "");

/** @param {Preview} found */
export function consequences(found) {
  const { pages_kept: kept, examples, backups } = found;
  const items = examples.map(({ url, title }) => h("li", { dir: "auto" }, title || url));
  return [
    h(
      "p",
      {},
      `This erases ${extent(found)}, and all that was learned from them. An import will not bring them back.`,
    ),
    items.length > 0 && h("ul", { className: "examples muted" }, ...items),
    kept > 0 && h("p", { className: "muted" }, `${counted(kept, "page")} with other visits will stay.`),
    ...backups.map((path) => h("p", { className: "muted" }, `It is erased from the backup ${path} too.`)),
  ];
}

/** @param {(decision: {answer: "forget" | "keep", remember: boolean}) => unknown} decide */
export function clearedQuestion(decide) {
  const remember = h("input", { type: "checkbox", key: "remember" });
  /** @type {(label: string, answer: "forget" | "keep", className?: string) => HTMLElement} */
  const choice = (label, answer, className = "") =>
    h(
      "button",
      { className, key: `cleared ${answer}`, onclick: () => decide({ answer, remember: remember.checked }) },
      label,
    );
  return h(
    "div",
    { className: "notice question" },
    h("strong", {}, "A browser’s history was cleared"),
    h(
      "p",
      {},
      "Should Wayside forget all that came from that browser too? Until you say, it suggests nothing from before.",
    ),
    h("label", { className: "check" }, remember, "Remember my answer"),
    h("div", { className: "row" }, choice("Forget it too", "forget", "danger"), choice("Keep it", "keep")),
  );
}
