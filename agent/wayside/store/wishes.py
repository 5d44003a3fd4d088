"""The person's own privacy rules and their feedback on suggestions."""

from typing import Literal, NamedTuple

from wayside.capture.privacy import Keep
from wayside.store.database import Database

Kind = Literal["opened", "not-page", "not-site", "less-interest"]


class Feedback(NamedTuple):
    id: int
    time: float
    kind: Kind
    url: str
    interest: int | None


def privacy_rules(db: Database) -> dict[str, Keep]:
    return dict(db.execute("SELECT pattern, keep FROM privacy_rules"))


def set_privacy_rule(db: Database, pattern: str, keep: Keep | None) -> None:
    if keep:
        db.execute("REPLACE INTO privacy_rules VALUES (?, ?)", (pattern, keep))
    else:
        db.execute("DELETE FROM privacy_rules WHERE pattern = ?", (pattern,))


def feedback(db: Database) -> list[Feedback]:
    return [Feedback(*row) for row in db.execute("SELECT id, time, kind, url, interest FROM feedback")]


def add_feedback(db: Database, time: float, kind: Kind, url: str, interest: int | None) -> int:
    query = "INSERT INTO feedback (time, kind, url, interest) VALUES (?, ?, ?, ?) RETURNING id"
    return int(db.execute(query, (time, kind, url, interest)).get)


def delete_feedback(db: Database, number: int) -> bool:
    return bool(db.execute("DELETE FROM feedback WHERE id = ? RETURNING 1", (number,)).get)


def move_feedback(db: Database, interest: int, into: int) -> None:
    db.execute("UPDATE feedback SET interest = ? WHERE interest = ?", (into, interest))
