"""Entries between being acknowledged and being learned."""

from collections.abc import Iterable

import msgspec

from wayside.capture.visit import BrowserEvent, Visit
from wayside.store.database import Database


class Letter(msgspec.Struct, frozen=True, omit_defaults=True):
    """One of: a visit, a browser's opening or closing, or the id of a visit that turned out private."""

    time: float
    visit: Visit | None = None
    event: BrowserEvent | None = None
    retracts: str | None = None


def put(db: Database, letters: Iterable[Letter], imported: bool) -> None:
    for letter in letters:
        if letter.retracts is not None:
            db.execute("DELETE FROM inbox WHERE imported = ? AND uid = ?", (imported, letter.retracts))
            known = db.execute("SELECT 1 FROM visits WHERE uid = ?", (letter.retracts,)).fetchone()
            if not known:
                continue
        uid = letter.visit.id if letter.visit else None
        db.execute(
            "INSERT INTO inbox (imported, time, uid, entry) VALUES (?, ?, ?, ?)",
            (imported, letter.time, None if uid is None else str(uid), msgspec.json.encode(letter)),
        )


def first(db: Database) -> tuple[int, Letter] | None:
    row = db.execute("SELECT id, entry FROM inbox ORDER BY imported, time, id LIMIT 1").fetchone()
    return (row[0], msgspec.json.decode(row[1], type=Letter)) if row else None


def replace(db: Database, number: int, letter: Letter) -> None:
    db.execute("UPDATE inbox SET entry = ? WHERE id = ?", (msgspec.json.encode(letter), number))


def erase(db: Database, number: int) -> None:
    db.execute("DELETE FROM inbox WHERE id = ?", (number,))


def size(db: Database, up_to: int = -1) -> int:
    return int(db.execute("SELECT count(*) FROM (SELECT 1 FROM inbox LIMIT ?)", (up_to,)).get)


def holds_live(db: Database) -> bool:
    return bool(db.execute("SELECT EXISTS (SELECT 1 FROM inbox WHERE imported = 0)").get)
