"""Earlier sessions that were like the active one, in their pages or their time."""

import numpy as np

from wayside.arrays import Bools, Floats, Ints, find
from wayside.suggest.candidates import Columns
from wayside.suggest.context import Context
from wayside.suggest.evidence import Evidence
from wayside.times import DAY

SAME_HOUR = 0.85  # the cosine of two hours on a 24-hour dial


def co_occurrence(context: Context, unseen: Bools) -> Evidence:
    past, stays = context.past, context.stays
    page, session = past.entry_page, past.entry_session
    visited = find(past.pages, stays.page)
    fresh = np.zeros(len(past.pages))
    fresh[visited[visited >= 0]] = 1 / (1 + np.arange(len(stays))[::-1][visited >= 0] / 3)
    # The latest pages count most, and rare ones more than those of every session.
    seen = np.flatnonzero(fresh)
    telling = fresh[seen] * np.log1p(past.session_count / (1 + past.sessions[seen]))
    weights = np.repeat(telling, past.sessions[seen].astype(int))
    likeness = np.bincount(session[past.entries_of(seen)[0]], weights, past.session_count) / np.sqrt(
        np.bincount(session) + 5
    )
    voting = past.entries[(likeness > 0)[session]]
    votes = past.by_page(voting, likeness[past.trail.session[voting]] ** 2 * past.weight[voting])

    def columns(at: Ints) -> Columns:
        own, total = past.entries_of(at)
        alike = total(likeness[session[own]]) / (past.sessions[at] + 0.5)
        return {
            "together.alike": alike / (likeness.max() + 1e-3),
            "together.lacks_origin": past.lacks_origin(at, unseen),
        }

    def reason(candidate: int) -> str | None:
        count = int(np.sum(likeness[session[page == candidate]] > 0))
        before = "an earlier session" if count == 1 else f"{count} earlier sessions"
        return f"You had this open in {before} with pages from this one" if count else None

    return Evidence([(votes, 25)], columns, {"together": reason})


def timing(context: Context) -> Evidence:
    past = context.past

    def likeness(own: Ints) -> tuple[Floats, Floats]:
        turn = (past.trail.time[past.entries[own]] - context.time) / DAY
        stage = np.log((30 + past.entry_elapsed[own]) / (30 + context.time - context.session.time.min()))
        # Single precision is ten times as fast, and enough once whole days are taken off.
        return np.cos((2 * np.pi * (turn - np.floor(turn))).astype(np.float32)), stage.astype(np.float32)

    def columns(at: Ints) -> Columns:
        own, total = past.entries_of(at)
        hour, stage = likeness(own)

        def mean(values: Floats, usual: float) -> Floats:
            return np.log((total(values) + usual) / (past.sessions[at] + 1))

        return {"clock.hour": mean(np.exp(2 * hour), 2.3), "clock.stage": mean(np.exp(-(stage**2) / 2), 0.4)}

    def reason(page: int) -> str | None:
        hour, stage = likeness(past.entries_of(np.array([page]))[0])
        at_hour, at_stage = int(np.sum(hour > SAME_HOUR)), int(np.sum(abs(stage) < 1))
        when = "time of day" if at_hour >= at_stage else "point in a session"
        count = max(at_hour, at_stage)
        return f"You have opened this {count} times at about this {when}" if count > 1 else None

    return Evidence([], columns, {"clock": reason})
