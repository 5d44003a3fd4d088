"""The nudges of the last days."""

from typing import NamedTuple

from wayside.store.database import Database

KEPT = 3 * 86_400


class Nudge(NamedTuple):
    time: float
    on_page: int
    page: int
    shown: bool


def since(db: Database, time: float) -> list[Nudge]:
    return [Nudge(*row) for row in db.execute("SELECT * FROM nudges WHERE time >= ?", (time,))]


def add(db: Database, nudge: Nudge) -> None:
    with db:
        db.execute("DELETE FROM nudges WHERE time < ?", (nudge.time - KEPT,))
        db.execute("REPLACE INTO nudges VALUES (?, ?, ?, ?)", nudge)


def show(db: Database, time: float, on_page: int) -> bool:
    """False if it had been shown already."""
    query = "UPDATE nudges SET shown = 1 WHERE time = ? AND on_page = ? AND NOT shown RETURNING 1"
    return bool(db.execute(query, (time, on_page)).get)
