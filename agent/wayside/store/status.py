"""A profile's state in a few figures, cheap enough to ask for at any time."""

from typing import Any

from wayside.store.database import Database


def read(db: Database) -> dict[str, Any]:
    # One statement is one snapshot, so a visit is never between pending and learned.
    visits, pages, pending = db.execute(
        "SELECT (SELECT count(*) FROM visits), (SELECT count(*) FROM pages), (SELECT count(*) FROM inbox)"
    ).get
    notes = dict(db.execute("SELECT part, note FROM notes"))
    return {"visits": visits, "pages": pages, "pending": pending, "model": "not loaded yet", **notes}


def note(db: Database, part: str, text: str | None) -> None:
    if text:
        db.execute("REPLACE INTO notes VALUES (?, ?)", (part, text))
    else:
        db.execute("DELETE FROM notes WHERE part = ?", (part,))
