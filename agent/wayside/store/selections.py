"""Pages by where they are and when they were visited."""

from collections.abc import Iterable

from wayside.capture import privacy, urls
from wayside.store.database import Database, as_list


def pages_at(db: Database, pattern: str) -> list[int]:
    """Those that a pattern of a privacy rule covers."""
    host = pattern.partition("/")[0]
    # The host may be above the sites, as github.io is, or within one.
    query = """SELECT id, url FROM pages WHERE site IN (
        SELECT id FROM sites WHERE name = ?1 OR substr(name, -length(?2)) = ?2)"""
    rows = db.execute(query, (urls.site(f"https://{host}"), f".{host}"))
    return [page for page, url in rows if privacy.covers(pattern, url)]


def pages_between(db: Database, since: float, before: float) -> list[int]:
    query = "SELECT DISTINCT page FROM visits WHERE time >= ? AND time < ?"
    return [page for (page,) in db.execute(query, (since, before))]


def latest_among(db: Database, pages: Iterable[int], count: int) -> list[int]:
    query = """SELECT value FROM json_each(?)
        ORDER BY (SELECT max(time) FROM visits WHERE page = value) DESC LIMIT ?"""
    return [page for (page,) in db.execute(query, (as_list(pages), count))]
