// Search results, for the panel, the address bar and the dashboard.

/** @typedef {[start: number, end: number][]} Marks In code points. */
/**
 * @typedef {{url: string, title: string, site: string, snippet: string, last_visit: string,
 *   marks: {title: Marks, snippet: Marks}}} Found
 */

/**
 * The text in pieces, every second of which is a match.
 * @param {string} text
 * @param {Marks} marks
 */
export function pieces(text, marks) {
  const letters = [...text];
  const edges = [0, ...marks.flat()];
  return edges.map((edge, i) => letters.slice(edge, edges[i + 1]).join(""));
}

/** @type {(text: string, marks: Marks) => (HTMLElement | string)[]} */
export const marked = (text, marks) =>
  pieces(text, marks).map((textContent, i) =>
    i % 2 ? Object.assign(document.createElement("mark"), { textContent }) : textContent,
  );
