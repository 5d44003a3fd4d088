"""Where the person is: the page, the active session and the past before it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wayside.learn.sessions import NO_PAGE, TIME_OUT, VISIT, Break, Trail
from wayside.store import pages, trails, visits
from wayside.store.database import Database
from wayside.suggest.past import Past

HORIZON = 30_000  # the latest visits, from which behaviour is learned; years of ordinary browsing
CLOCK_SLACK = 60  # seconds by which a browser's clock may be ahead


@dataclass(frozen=True)
class Context:
    session: Trail
    """The active session in every window, up to and with the visit at hand."""
    past: Past

    @property
    def page(self) -> int:
        return int(self.session.page[-1])

    @property
    def site(self) -> int:
        return int(self.session.site[-1])

    @property
    def time(self) -> float:
        return float(self.session.time[-1])

    @cached_property
    def stays(self) -> Trail:
        """This window's stays. The visit at hand counts as one, since its length is not known yet."""
        own = self.session.stayed & (self.session.window == self.session.window[-1])
        own[-1] = True
        return self.session[own]


class Timeline:
    """The latest visits in memory. After a change, only what lies behind it is read again."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._visits = np.zeros(0, VISIT)
        self._breaks: list[Break] = []
        self._trail = Trail.of(self._visits, [])
        self._stale_from: float | None = 0
        self._past: Past | None = None

    def touch(self, time: float) -> None:
        """Note that the log changed at this time."""
        self._stale_from = time if self._stale_from is None else min(self._stale_from, time)
        if self._past and time < self._past.now:
            self._past = None

    @property
    def trail(self) -> Trail:
        if self._stale_from is not None:
            kept = self._visits[: np.searchsorted(self._visits["time"], self._stale_from)]
            self._visits = np.concatenate([kept, trails.visits(self._db, self._stale_from, HORIZON)])
            if len(self._visits) > HORIZON * 1.1:
                self._visits, self._past = self._visits[-HORIZON:], None
            self._breaks = [moment for moment in self._breaks if moment.time < self._stale_from]
            self._breaks += trails.breaks(self._db, self._stale_from)
            self._trail, self._stale_from = Trail.of(self._visits, self._breaks), None
        return self._trail

    def after_visit(self, page: int, time: float) -> Context | None:
        """The context of a recorded visit, unless it is beyond the horizon."""
        trail = self.trail
        start, end = np.searchsorted(trail.time, time), np.searchsorted(trail.time, time, "right")
        rows = np.flatnonzero(trail.page[start:end] == page)
        return self._at(trail, int(start + rows[-1])) if len(rows) else None

    def on_page(self, url: str, window: str | None, now: float) -> Context:
        """The context of someone on this page now, whether or not their visit has been recorded."""
        trail = self.trail
        known = pages.find(self._db, url)
        end = int(np.searchsorted(trail.time, now + CLOCK_SLACK, "right"))
        code = trails.code(window) if window or not end else int(trail.window[end - 1])
        if known and end:
            start = trail.start_of(end - 1)
            rows = start + np.flatnonzero(trail.window[start:end] == code)
            active = now - np.max(trail.time[start:end] + trail.attention[start:end]) <= TIME_OUT
            if active and len(rows) and trail.page[rows[-1]] == known.id:
                return self._at(trail, int(rows[-1]), end)
        now = max(now, float(trail.time[end - 1])) if end else now
        page, last_seen = (known.id, visits.last_time(self._db, known.id, now)) if known else (NO_PAGE, 0)
        supposed = (now, page, pages.site_id(self._db, url) or 0, np.nan, 0, code, NO_PAGE, last_seen or 0)
        rows_with = np.concatenate([self._visits[:end], np.array([supposed], VISIT)])
        return self._at(Trail.of(rows_with, [moment for moment in self._breaks if moment.time <= now]), end)

    def _at(self, trail: Trail, row: int, end: int = 0) -> Context:
        """Visits after `row` and before `end` were in other windows, and belong to the session too."""
        start = trail.start_of(row)
        if self._past is None or len(self._past.trail) != start:
            self._past = Past(trail[:start], float(trail.time[start]))
        return Context(trail[np.r_[start:row, row + 1 : end, row]], self._past)
