// The panel's search box. While it has a query, its results stand in place of the lanes.

import { call, windowId } from "../ui/client.js";
import { byId, h, redraw } from "../ui/dom.js";
import { marked } from "../ui/found.js";
import { showProblem } from "../ui/toast.js";

const TYPING_MS = 150;

const input = h("input", {
  type: "search",
  ariaLabel: "Search your pages",
  placeholder: "Search your pages",
  autocomplete: "off",
});
const openDashboard = () => call("dashboard", { q: input.value }).catch(showProblem);
const form = h(
  "form",
  { role: "search", className: "row" },
  input,
  h("button", { type: "button", onclick: openDashboard }, "Dashboard"),
);
let typing = 0;

input.oninput = () => {
  clearTimeout(typing);
  typing = window.setTimeout(find, TYPING_MS);
};
form.onsubmit = (event) => {
  event.preventDefault();
  find();
};

async function find() {
  const q = input.value;
  const found = q.trim() ? (await call("search", { q }).catch(showProblem)) || null : null;
  if (q !== input.value) return;
  byId("main").hidden = Boolean(found);
  const items = (found ?? []).filter(({ url }) => /^https?:\/\//i.test(url)).map(item);
  redraw(
    "found",
    found &&
      (items.length
        ? h("ul", {}, ...items)
        : h("p", { className: "waiting" }, "Nothing that you read has that.")),
  );
}

/** @param {import("../ui/found.js").Found} found */
function item({ url, title, site, snippet, marks }) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    event.preventDefault();
    chrome.tabs.create({ windowId, url, active: !(event.ctrlKey || event.metaKey) });
  }
  const link = h(
    "a",
    { href: url, rel: "noreferrer", onclick },
    h("span", { className: "title", dir: "auto" }, ...(title.trim() ? marked(title, marks.title) : [url])),
    h("span", { className: "site" }, h("span", {}, site)),
    snippet !== title &&
      snippet !== url &&
      h("span", { className: "why", dir: "auto" }, ...marked(snippet, marks.snippet)),
  );
  return h("li", { className: "suggestion" }, link);
}

/** @param {boolean} available Not while paused, when nothing may be on the screen. */
export function offerSearch(available) {
  if (available === form.isConnected) return;
  input.value = "";
  redraw("search", available && form);
  find();
}
