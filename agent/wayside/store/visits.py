"""The visit log."""

from collections.abc import Iterator
from datetime import UTC, datetime
from heapq import merge
from typing import Any, NamedTuple
from zlib import crc32

import msgspec

from wayside.capture.visit import FROM_HISTORY, BrowserEvent, Entry, Link, Visit
from wayside.store.database import Database, as_list

SAME_VISIT = 5  # seconds by which two sources may disagree on when one visit began
UNSEEN_TAB = 3600  # and for which a tab may have waited in the background


class Stored(NamedTuple):
    id: int
    time: float
    page: int


def find(db: Database, visit: Visit, page: int | None) -> Stored | None:
    """The stored visit that this one repeats: by id, by time and page, or as another source saw it."""
    if page is None and visit.id is None:
        return None
    values = _identity(visit) | {"page": page, "slack": SAME_VISIT, "unseen": UNSEEN_TAB}
    # Two sources may well number their visits alike.
    by_id = """SELECT id, time, page FROM visits
               WHERE uid = :uid AND (source IS NULL OR :source IS NULL OR source = :source) LIMIT 1"""
    by_time = """SELECT id, time, page FROM visits
                 WHERE page = :page AND time BETWEEN :time - :slack AND :time + :slack
                   AND (source IS NOT :source OR (time = :time AND (uid IS NULL OR :uid IS NULL)))
                 ORDER BY abs(time - :time) LIMIT 1"""
    # A history notes when a tab was loaded, and the extension when it was first looked at.
    by_look = """SELECT id, time, page FROM visits
                 WHERE page = :page AND time BETWEEN :time AND :time + :unseen
                   AND uid IS NOT NULL AND transition IS NOT 'tab' ORDER BY time LIMIT 1"""
    row = (visit.id is not None and db.execute(by_id, values).get) or db.execute(by_time, values).get
    if not row and (visit.source or "").startswith(FROM_HISTORY):
        row = db.execute(by_look, values).get
    return Stored(*row) if row else None


def save(db: Database, visit: Visit, page: int, referrer: int | None, repeats: Stored | None) -> None:
    """Add a visit, or fill in the one that it repeats. Attention only grows, whichever came first."""
    db.execute(
        """INSERT INTO visits VALUES (
               :id, :uid, :time, :page, nullif(:url, (SELECT key FROM pages WHERE id = :page)), :dwell,
               :source, :window, :tab, :referrer, :referrer_page, :transition, :signals, :title_mark,
               :text_mark)
           ON CONFLICT (id) DO UPDATE SET
               uid = ifnull(uid, :uid), page = :page, url = excluded.url,
               dwell = coalesce(max(dwell, :dwell), dwell, :dwell),
               source = ifnull(source, :source), window = ifnull(:window, window), tab = ifnull(:tab, tab),
               referrer = ifnull(:referrer, referrer), referrer_page = ifnull(:referrer_page, referrer_page),
               transition = ifnull(:transition, transition), signals = ifnull(:signals, signals),
               title_mark = ifnull(:title_mark, title_mark), text_mark = ifnull(:text_mark, text_mark)""",
        _values(visit) | {"id": repeats.id if repeats else None, "page": page, "referrer_page": referrer},
    )


def retract(db: Database, uid: str) -> list[Stored]:
    query = "DELETE FROM visits WHERE uid = ? RETURNING id, time, page"
    return [Stored._make(row) for row in db.execute(query, (uid,))]


def save_event(db: Database, event: BrowserEvent) -> None:
    values = (event.time.timestamp(), event.source or "", event.event)
    db.execute("INSERT OR IGNORE INTO browser_events VALUES (?, ?, ?)", values)


def last_time(db: Database, page: int, before: float = float("inf")) -> float | None:
    query = "SELECT max(time) FROM visits WHERE page = ? AND time < ?"
    time: float | None = db.execute(query, (page, before)).get
    return time


def last_times(db: Database, pages: list[int]) -> list[float]:
    query = "SELECT (SELECT max(time) FROM visits WHERE page = value) FROM json_each(?) ORDER BY key"
    return [time for (time,) in db.execute(query, (as_list(pages),))]


def of_page(db: Database, page: int, limit: int) -> tuple[int, list[dict[str, Any]]]:
    """How many visits a page has, and all that is stored of the latest."""
    names = ("time", "url", "dwell", "source", "window", "tab", "referrer", "transition", "signals")
    rows = db.execute(
        f"SELECT {', '.join(names)} FROM visits WHERE page = ? ORDER BY time DESC LIMIT ?", (page, limit)
    )
    latest = [
        {name: value for name, value in zip(names, row, strict=True) if value is not None} for row in rows
    ]
    return db.execute("SELECT count(*) FROM visits WHERE page = ?", (page,)).get, latest


def latest_live(db: Database) -> float:
    """When the extension last sent a visit, or 0."""
    query = "SELECT time FROM visits WHERE uid IS NOT NULL AND tab IS NOT NULL ORDER BY time DESC LIMIT 1"
    return float(db.execute(query).get or 0)


def imported_sources(db: Database) -> set[str]:
    query = "SELECT DISTINCT source FROM visits WHERE source GLOB ? || '*'"
    return {source for (source,) in db.execute(query, (FROM_HISTORY,))}


def ever_added(db: Database) -> int:
    return int(db.execute("SELECT ifnull(max(id), 0) FROM visits").get)


def log(db: Database, latest: int | None = None) -> Iterator[Entry]:
    """In time order, all or from the latest visits on. A page's text and links go with one of its visits."""
    query = "SELECT time FROM visits ORDER BY time DESC LIMIT 1 OFFSET ?"
    since = (latest and db.execute(query, (latest - 1,)).get) or 0
    events = (
        BrowserEvent(datetime.fromtimestamp(time, UTC), event, source or None)
        for time, source, event in db.execute(
            "SELECT time, source, event FROM browser_events WHERE time >= ? ORDER BY time", (since,)
        )
    )
    return merge(_visits(db, since), events, key=lambda entry: entry.time)


def _visits(db: Database, since: float) -> Iterator[Entry]:
    # A visit with privacy signals could lose the text again on import, so one without is preferred.
    rows = db.execute(
        """SELECT time, ifnull(visits.url, key), uid, title, text, links, signals,
                  dwell, source, window, tab, referrer, transition
           FROM visits JOIN pages ON pages.id = visits.page
           LEFT JOIN texts ON texts.page = visits.page AND visits.id = ifnull(
               (SELECT id FROM visits AS v WHERE v.page = pages.id AND signals IS NULL ORDER BY time LIMIT 1),
               (SELECT id FROM visits AS v WHERE v.page = pages.id ORDER BY time LIMIT 1))
           WHERE time >= ? ORDER BY time, visits.id""",
        (since,),
    )
    for time, url, uid, title, text, links, signals, dwell, source, window, tab, referrer, transition in rows:
        yield Visit(
            datetime.fromtimestamp(time, UTC),
            url,
            uid,
            title or None,
            text or None,
            links=msgspec.json.decode(links or b"[]", type=tuple[Link, ...]) or None,
            dwell=dwell,
            source=source,
            window=window,
            tab=tab,
            referrer=referrer,
            transition=transition,
            signals=msgspec.json.decode(signals or "[]", type=tuple[str, ...]),
        )


def mark(words: str | None) -> int | None:
    return crc32(words.encode()) if words else None


def _identity(visit: Visit) -> dict[str, str | float | None]:
    return {"uid": _name(visit.id), "time": visit.time.timestamp(), "source": visit.source}


def _name(given: str | int | None) -> str | None:
    return None if given is None else str(given)


def _values(visit: Visit) -> dict[str, str | float | None]:
    return _identity(visit) | {
        "window": _name(visit.window),
        "tab": _name(visit.tab),
        "title_mark": mark(visit.title),
        "text_mark": mark(visit.text),
        "url": visit.url,
        "dwell": visit.dwell,
        "referrer": visit.referrer,
        "transition": visit.transition,
        "signals": msgspec.json.encode(visit.signals).decode() if visit.signals else None,
    }
