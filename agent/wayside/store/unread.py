"""The pages that wait to be read."""

from wayside.store.database import Database


def add(db: Database, page: int) -> None:
    db.execute("REPLACE INTO unread (page) VALUES (?)", (page,))


def add_worded(db: Database) -> None:
    db.execute(
        """INSERT OR IGNORE INTO unread (page) SELECT id FROM pages WHERE title != ''
           UNION SELECT page FROM texts UNION SELECT page FROM contents ORDER BY 1"""
    )


def add_unembedded(db: Database, model: str) -> None:
    """Those that have no embedding from this model."""
    db.execute(
        """INSERT OR IGNORE INTO unread (page) SELECT page FROM contents WHERE model < ?1
           UNION SELECT page FROM contents WHERE model > ?1 ORDER BY 1""",
        (model,),
    )


def newest(db: Database, count: int) -> list[tuple[int, int]]:
    """The tickets and pages of those that were visited last, in the order of their first visits."""
    query = """SELECT * FROM (SELECT ticket, page FROM unread
        ORDER BY (SELECT max(time) FROM visits WHERE visits.page = unread.page) DESC LIMIT ?) ORDER BY page"""
    return list(db.execute(query, (count,)))


def take(db: Database, page: int, ticket: int | None = None) -> bool:
    """Whether the page was waiting, and has not changed since the ticket was issued."""
    query = "DELETE FROM unread WHERE page = ? AND ticket = ifnull(?, ticket) RETURNING 1"
    return bool(db.execute(query, (page, ticket)).get)


def holds(db: Database, page: int) -> bool:
    return bool(db.execute("SELECT 1 FROM unread WHERE page = ?", (page,)).get)


def size(db: Database, up_to: int = -1) -> int:
    return int(db.execute("SELECT count(*) FROM (SELECT 1 FROM unread LIMIT ?)", (up_to,)).get)
