"""The visit log as the arrays that learning works on."""

from math import inf
from zlib import crc32

import numpy as np

from wayside.learn.sessions import VISIT, Break, Trail, Visits
from wayside.store.database import Database

MAX_DWELL = 4 * 3600  # a wild figure must not glue days of browsing into one session
EVERYTHING = -1


def code(name: str | None) -> int:
    """A number for a browser's or a window's name."""
    return crc32((name or "").encode())


def visits(db: Database, since: float, limit: int, before: float = inf) -> Visits:
    """The latest `limit` visits between two times, in time order."""
    rows = db.execute(
        """SELECT time, page, site, min(dwell, :max_dwell), source, window, ifnull(referrer_page, 0),
                  ifnull((SELECT time FROM visits AS earlier
                          WHERE earlier.page = visits.page AND earlier.time <= visits.time
                            AND (earlier.time < visits.time OR earlier.id < visits.id)
                          ORDER BY time DESC LIMIT 1), 0)
           FROM visits JOIN pages ON pages.id = page
           WHERE time >= :since AND time < :before ORDER BY time DESC, visits.id DESC LIMIT :limit""",
        {"since": since, "before": before, "limit": limit, "max_dwell": MAX_DWELL},
    )
    return np.fromiter(((*row[:4], code(row[4]), code(row[5]), *row[6:]) for row in rows), VISIT)[::-1]


def breaks(db: Database, since: float, until: float) -> list[Break]:
    query = "SELECT time, source, event FROM browser_events WHERE time BETWEEN ? AND ? ORDER BY time"
    return [
        Break(time, code(source), event == "open")
        for time, source, event in db.execute(query, (since, until))
    ]


def latest(db: Database, limit: int, before: float = inf) -> Trail:
    rows = visits(db, 0, limit, before)
    return Trail.of(rows, breaks(db, *rows["time"][[0, -1]].tolist()) if len(rows) else [])
