"""The queries that were sent to search services. The list is also their cache, and what limits their rate."""

from typing import NamedTuple

from wayside.store.database import Database

KEPT = 1000


class Search(NamedTuple):
    id: int
    time: float
    service: str
    query: str
    interest: int
    results: int | None
    problem: str | None
    wait_until: float


def latest(db: Database, since: float = 0) -> list[Search]:
    return [
        Search(*row)
        for row in db.execute("SELECT * FROM searches WHERE time >= ? ORDER BY id DESC", (since,))
    ]


def begin(db: Database, time: float, service: str, query: str, interest: int) -> int:
    """A query is listed before it leaves."""
    insert = "INSERT INTO searches (time, service, query, interest) VALUES (?, ?, ?, ?) RETURNING id"
    number = int(db.execute(insert, (time, service, query, interest)).get)
    db.execute("DELETE FROM searches WHERE id <= ?", (number - KEPT,))
    return number


def end(db: Database, number: int, results: int | None, problem: str | None, wait_until: float) -> bool:
    """False if it was forgotten meanwhile."""
    query = "UPDATE searches SET results = ?, problem = ?, wait_until = ? WHERE id = ? RETURNING 1"
    return bool(db.execute(query, (results, problem, wait_until, number)).get)


def try_again(db: Database, service: str) -> None:
    db.execute("UPDATE searches SET wait_until = 0 WHERE service = ?", (service,))


def delete(db: Database, number: int) -> None:
    db.execute("DELETE FROM searches WHERE id = ?", (number,))
