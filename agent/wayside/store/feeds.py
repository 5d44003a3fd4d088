"""The feeds that are followed, and those that were noticed."""

from typing import Literal, NamedTuple

from wayside.capture import urls
from wayside.errors import WaysideError
from wayside.store.database import Database
from wayside.store.pages import Page

MAX_FOLLOWED = 1000
RETURNS, OFFERS = 3, 8  # days on which a site was visited before its feed is offered, and how many are


class Feed(NamedTuple):
    id: int
    url: str
    state: Literal["noticed", "declined", "followed"]
    page: int | None
    host: str
    typed: bool
    title: str
    etag: str | None
    modified: str | None
    fetched: float | None
    due: float
    failures: int
    problem: str | None


def notice(db: Database, url: str, page: Page) -> None:
    """Only a host's first: the later ones are mostly the comments on single pages."""
    db.execute(
        """INSERT OR IGNORE INTO feeds (url, state, page, host) SELECT ?1, 'noticed', ?2, ?3
           WHERE NOT EXISTS (SELECT 1 FROM feeds WHERE host = ?3)""",
        (url, page.id, urls.host(page.url)),
    )


def follow(db: Database, url: str, typed: bool, title: str = "") -> int:
    if (
        db.execute("SELECT count(*) FROM feeds WHERE state = 'followed' AND url != ?", (url,)).get
        >= MAX_FOLLOWED
    ):
        raise WaysideError(f"No more than {MAX_FOLLOWED:,} feeds can be followed.")
    query = """INSERT INTO feeds (url, state, host, typed, title) VALUES (?1, 'followed', ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET state = 'followed', page = NULL,
        typed = typed OR ?3, due = iif(?3 > typed, 0, due) RETURNING id"""
    return int(db.execute(query, (url, urls.host(url), typed, title)).get)


def get(db: Database, number: int) -> Feed | None:
    row = db.execute("SELECT * FROM feeds WHERE id = ?", (number,)).get
    return Feed(*row) if row else None


def every(db: Database) -> list[Feed]:
    return [Feed(*row) for row in db.execute("SELECT * FROM feeds ORDER BY id")]


def followed(db: Database, due_by: float = float("inf")) -> list[Feed]:
    query = "SELECT * FROM feeds WHERE state = 'followed' AND due <= ? ORDER BY id"
    return [Feed(*row) for row in db.execute(query, (due_by,))]


def offers(db: Database) -> list[Feed]:
    """Of the sites that the person returns to most."""
    query = """SELECT feeds.* FROM feeds JOIN pages AS naming ON naming.id = feeds.page
        JOIN pages ON pages.site = naming.site JOIN visits ON visits.page = pages.id WHERE state = 'noticed'
        GROUP BY feeds.id HAVING count(DISTINCT CAST(time / 86400 AS INTEGER)) >= ?
        ORDER BY count(*) DESC LIMIT ?"""
    return [Feed(*row) for row in db.execute(query, (RETURNS, OFFERS))]


def update(db: Database, feed: Feed) -> None:
    names = ("state", "title", "etag", "modified", "fetched", "due", "failures", "problem")
    db.execute(
        f"UPDATE feeds SET {', '.join(f'{name} = :{name}' for name in names)} WHERE id = :id", feed._asdict()
    )


def delete(db: Database, number: int) -> None:
    db.execute("DELETE FROM feeds WHERE id = ?", (number,))
