"""Known pages that the page at hand links to, or is like."""

import numpy as np

from wayside.arrays import Ints, find
from wayside.suggest import related
from wayside.suggest.candidates import Candidates, Columns
from wayside.suggest.context import Context
from wayside.suggest.evidence import Evidence
from wayside.suggest.knowledge import Knowledge
from wayside.suggest.outlinks import Outlinks

ALIKE = 0.3  # the cosine from which a reason may call two pages alike


def content(context: Context, outlinks: Outlinks, alike: Candidates, knowledge: Knowledge) -> Evidence:
    past, library = context.past, knowledge.library
    here = library.vectors(np.array([context.page]))[0]
    linked_at = find(past.pages, outlinks.pages)
    prominence = np.zeros(len(past.pages))
    prominence[linked_at[linked_at >= 0]] = 1 / np.sqrt(1 + np.flatnonzero(linked_at >= 0))
    neighbours = past.among(np.array(alike.keys[:10], np.int64))

    def columns(at: Ints) -> Columns:
        links: Columns = {"link.here": prominence[at] > 0, "link.prominence": prominence[at]}
        if not here.any():
            return links
        vectors = library.vectors(past.pages[at])
        session = library.vectors(context.stays.page[-4:]).mean(axis=0)
        return links | {"content.page": vectors @ here, "content.session": vectors @ session}

    def likeness(page: int) -> str | None:
        close = library.vectors(past.pages[[page]])[0] @ here >= ALIKE
        return related.likenesses(context.page, [int(past.pages[page])], knowledge)[0] if close else None

    def link(page: int) -> str | None:
        return "This page links to it, and you have been there before" if prominence[page] else None

    return Evidence([(prominence, 30), (neighbours * 1.0, 10)], columns, {"content": likeness, "link": link})
