"""The browser profiles that visits come from."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from wayside.capture.visit import FROM_HISTORY
from wayside.store.database import Database, as_list

SAME_MOMENT = 0.002  # seconds; a browser gives its history's times in milliseconds
WITNESSES = 3


class Source(NamedTuple):
    source: str
    name: str | None
    visits: int
    last_visit: float


def note(db: Database, source: str, name: str, witnesses: Sequence[float]) -> None:
    db.execute(
        """INSERT INTO browsers (source, name, witnesses) VALUES (?1, ?2, ?3)
           ON CONFLICT DO UPDATE SET name = ?2, witnesses = iif(?3 = '[]', witnesses, ?3)""",
        (source, name, msgspec.json.encode(witnesses).decode()),
    )


def sources(db: Database) -> list[Source]:
    query = """SELECT source, name, count, time FROM (
        SELECT source, count(*) AS count, max(time) AS time FROM visits
        WHERE source IS NOT NULL GROUP BY source)
        LEFT JOIN browsers USING (source) ORDER BY time DESC"""
    return [Source(*row) for row in db.execute(query)]


def with_its_imports(db: Database, source: str) -> list[str]:
    """An extension's source, and those under which the same browser profile's history was imported."""
    query = """SELECT visits.source FROM browsers, json_each(witnesses)
        JOIN visits ON time BETWEEN value - ?2 AND value + ?2
        WHERE browsers.source = ?1 AND visits.source GLOB ?3 || '*'
        GROUP BY 1 HAVING count(DISTINCT value) >= min(?4, json_array_length(witnesses))"""
    return [
        source,
        *(other for (other,) in db.execute(query, (source, SAME_MOMENT, FROM_HISTORY, WITNESSES))),
    ]


def seen_since(db: Database, among: Sequence[str], since: float) -> list[tuple[int, str, float]]:
    """The pages and addresses that these sources have visited since then, with the last time of each."""
    query = """SELECT page, ifnull(visits.url, key), max(time) FROM visits JOIN pages ON pages.id = page
        WHERE time > ? AND source IN (SELECT value FROM json_each(?)) GROUP BY 1, 2"""
    return list(db.execute(query, (since, as_list(among))))


def set_cleared(db: Database, source: str, time: float | None) -> None:
    query = "INSERT INTO browsers (source, cleared) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET cleared = ?2"
    db.execute(query, (source, time))


def cleared(db: Database) -> dict[str, float]:
    """The sources whose history was cleared, while nobody has said what follows."""
    return dict(db.execute("SELECT source, cleared FROM browsers WHERE cleared IS NOT NULL"))
