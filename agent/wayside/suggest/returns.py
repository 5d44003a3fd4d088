"""The `next` lane: known pages that this session has yet to see. Each source of evidence adds a few."""

import numpy as np

from wayside.arrays import Ints, best, find
from wayside.suggest import patterns, related, usage
from wayside.suggest.candidates import FEATURES, Candidates, Columns, Reason
from wayside.suggest.context import Context
from wayside.suggest.evidence import Evidence
from wayside.suggest.knowledge import Knowledge
from wayside.suggest.links import Outlinks

ALIKE = 0.3  # the cosine from which a reason may call two pages alike


def candidates(
    context: Context, outlinks: Outlinks, alike: Candidates, matched: patterns.Matched
) -> Candidates:
    past, knowledge = context.past, matched.knowledge
    unseen = ~past.among(context.session.page)
    if not len(past.entries) or not unseen.any():
        return Candidates.none("next")
    evidence = [
        patterns.habits(context, matched),
        patterns.task(context, knowledge),
        _content(context, outlinks, alike, knowledge),
        usage.page_transitions(context, unseen, knowledge),
        usage.site_transitions(context, unseen, knowledge),
        usage.co_occurrence(context, unseen),
        usage.timing(context),
        usage.frequency(context),
    ]
    sources = (source for each in evidence for source in each.sources)
    at = np.unique(np.concatenate([best(scores * unseen, count) for scores, count in sources]))
    columns = {name: column for each in evidence for name, column in each.columns(at).items()}

    def by_row(reason: Reason) -> Reason:
        return lambda row: reason(int(at[row]))

    return Candidates(
        past.pages[at].tolist(),
        FEATURES["next"].stack(columns, len(at)),
        np.stack([each.pairs(at) for each in evidence if each.pairs], axis=1),
        lambda rows: knowledge.offers(past.pages[at[rows]]),
        {name: by_row(reason) for each in evidence for name, reason in each.reasons.items()},
    )


def _content(context: Context, outlinks: Outlinks, alike: Candidates, knowledge: Knowledge) -> Evidence:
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
        return related.likeness(context.page, int(past.pages[page]), knowledge) if close else None

    def link(page: int) -> str | None:
        return "This page links to it, and you have been there before" if prominence[page] else None

    return Evidence([(prominence, 30), (neighbours * 1.0, 10)], columns, {"content": likeness, "link": link})
