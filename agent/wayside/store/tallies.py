"""How many suggestions were shown and opened, by day and lane."""

from wayside.store.database import Database
from wayside.times import DAY


def add(db: Database, time: float, lane: str, shown: int = 0, opened: int = 0) -> None:
    db.execute(
        """INSERT INTO tallies VALUES (?1, ?2, ?3, ?4)
           ON CONFLICT DO UPDATE SET shown = shown + ?3, opened = opened + ?4""",
        (int(time // DAY), lane, shown, opened),
    )


def since(db: Database, time: float) -> dict[str, tuple[int, int]]:
    query = "SELECT lane, sum(shown), sum(opened) FROM tallies WHERE day >= ? GROUP BY lane"
    return {lane: (shown, opened) for lane, shown, opened in db.execute(query, (int(time // DAY),))}
