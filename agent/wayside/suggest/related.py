"""The `related` lane: pages from earlier sessions about what is being read now."""

import numpy as np

from wayside.store import visits
from wayside.suggest import phrases
from wayside.suggest.candidates import FEATURES, Candidates, no_pairs
from wayside.suggest.context import Context
from wayside.suggest.knowledge import Knowledge
from wayside.times import DAY

COUNT = 30


def candidates(context: Context, knowledge: Knowledge) -> Candidates:
    library = knowledge.library
    allowed = np.ones(max(len(library.leaves), context.session.page.max() + 1), bool)
    if knowledge.since or context.in_hindsight:
        allowed &= np.isin(np.arange(len(allowed)), context.past.pages, kind="table")
    allowed[context.session.page] = False
    matches = library.related(context.page, allowed, COUNT) if context.page else []
    if not matches:
        return Candidates.none("related")
    ids = np.array([match.page for match in matches])
    ages = np.array([context.time - time for time in visits.last_times(knowledge.db, ids.tolist())]).clip(0)
    columns = {
        "content.likeness": [match.score for match in matches],
        "content.age": np.log1p(ages / DAY),
        "content.same_site": np.isin(ids, context.past.trail.page[context.past.trail.site == context.site]),
    }

    def reason(row: int) -> str:
        return f"{likeness(context.page, int(ids[row]), knowledge)}; you read it {phrases.ago(ages[row])}"

    return Candidates(
        ids.tolist(),
        FEATURES["related"].stack(columns, len(ids)),
        no_pairs(len(ids)),
        lambda rows: knowledge.offers(ids[rows]),
        {"content": reason},
        weak=frozenset(row for row, match in enumerate(matches) if match.weak),
        strong=frozenset(row for row, match in enumerate(matches) if match.strong),
    )


def likeness(here: int, other: int, knowledge: Knowledge) -> str:
    words = [] if knowledge.is_private(here) else knowledge.library.shared_words(here, other)
    return f"Also about {phrases.listed(words)}" if words else "Close in meaning to this page"
