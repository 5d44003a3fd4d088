"""The `new` lane: links on the current page that lead to pages never visited."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wayside.arrays import Floats, Ints
from wayside.capture import urls
from wayside.capture.visit import Link
from wayside.learn.sessions import NO_PAGE
from wayside.store import pages
from wayside.suggest.candidates import FEATURES, Candidates, Columns, Offer, no_pairs
from wayside.suggest.context import Context
from wayside.suggest.evidence.habits import Matched
from wayside.suggest.knowledge import Knowledge

MAX_LINKS = 200
MAX_ANCHOR = 200
SEARCHED_TEXT = 30_000
TASTE = 300  # the latest pages that stand for what the person likes


@dataclass(frozen=True)
class Outlinks:
    """A page's distinct links in page order, and what the page itself says of each."""

    keys: list[str]
    links: list[Link]
    pages: Ints
    """The id of each that has been visited, or NO_PAGE."""
    mentions: Floats
    """How often its words occur in the text."""
    offsets: Floats
    """Where they first do."""

    @classmethod
    def of(cls, page: int, knowledge: Knowledge) -> "Outlinks":
        keys, links, mentions, offsets = _read(*pages.content(knowledge.db, page))
        known = pages.ids_by_key(knowledge.db, keys) if keys else {}
        return cls(
            keys, links, np.array([known.get(key, NO_PAGE) for key in keys], np.int64), mentions, offsets
        )


@lru_cache(maxsize=8)
def _read(text: str, links: tuple[Link, ...]) -> tuple[list[str], list[Link], Floats, Floats]:
    distinct: dict[str, Link] = {}
    for link in links:
        key = urls.canonical(link.url)
        if len(distinct) < MAX_LINKS and not (key in distinct and distinct[key].text):
            distinct[key] = Link(link.url, " ".join(link.text.split())[:MAX_ANCHOR])
    text = text[:SEARCHED_TEXT].casefold()
    anchors = [link.text.casefold() for link in distinct.values()]
    mentions = np.array([text.count(anchor) if anchor else 0 for anchor in anchors], float)
    offsets = np.array([max(text.find(anchor), 0) for anchor in anchors], float)
    return list(distinct), list(distinct.values()), mentions, offsets


def candidates(context: Context, outlinks: Outlinks, matched: Matched) -> Candidates:
    knowledge, library = matched.knowledge, matched.knowledge.library
    at = np.flatnonzero(outlinks.pages == NO_PAGE)
    if not len(at):
        return Candidates.none("new")
    keys, links = [outlinks.keys[i] for i in at], [outlinks.links[i] for i in at]
    anchors = library.phrase_vectors([link.text for link in links])
    nodes = library.classify(anchors)
    paths = knowledge.paths(nodes)
    stays = context.stays
    before = stays.page[stays.page != context.page]
    here, previous = library.vectors(np.array([context.page, before[-1] if len(before) else NO_PAGE]))
    read = library.vectors(np.concatenate([context.past.trail.page[-TASTE:], before])[-TASTE:])
    likeness = anchors @ read.T
    linked = np.array(pages.link_counts(knowledge.db, keys)) - 1
    passed = set(Outlinks.of(int(before[-1]), knowledge).keys) if len(before) else set()
    found = outlinks.mentions[at] > 0
    words = np.array([len(link.text.split()) for link in links])
    columns: Columns = {
        "place.order": np.log1p(at),
        "place.share": at / len(outlinks.keys),
        "place.in_text": found,
        "place.offset": found * np.log(outlinks.offsets[at] / 1000 + 0.1),
        "place.mentions": np.log1p(outlinks.mentions[at]),
        "place.words": np.log1p(words),
        "place.unnamed": words == 0,
        "content.page": anchors @ here,
        "content.previous": anchors @ previous,
        "taste.mean": likeness.sum(axis=1) / (len(read) + 5),
        "taste.closest": likeness.max(axis=1, initial=0),
        "linked.pages": np.log1p(linked.clip(0)),
        "linked.passed": [key in passed for key in keys],
        **{name: column for name, column in matched.columns(paths).items() if "site" not in name},
    }

    def taste(row: int) -> str | None:
        path = paths[row][paths[row] > 0].tolist()
        if path and knowledge.quotable(path[-1:]):
            return f"Linked from this page, and fits your interest in {knowledge.name(path[-1])}"
        return None

    def place(row: int) -> str:
        if outlinks.mentions[at[row]] > 2:
            return f"Linked from this page, which mentions it {outlinks.mentions[at[row]]:.0f} times"
        return "One of the first links on this page" if at[row] < 5 else "Linked from this page"

    def often_linked(row: int) -> str | None:
        others = "another page" if linked[row] == 1 else f"{linked[row]} other pages"
        return f"Linked from this page and from {others} that you read" if linked[row] > 0 else None

    return Candidates(
        keys,
        FEATURES["new"].stack(columns, len(at)),
        no_pairs(len(at)),
        lambda rows: [Offer(NO_PAGE, keys[i], links[i].url, links[i].text, int(nodes[i])) for i in rows],
        {
            "rule": lambda row: matched.reason(paths[row]),
            "content": lambda _: "Linked from this page, and close to its subject",
            "taste": taste,
            "linked": often_linked,
            "place": place,
        },
    )
