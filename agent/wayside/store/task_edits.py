"""What the person said of tasks."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from wayside.store.database import Database


class Edit(NamedTuple):
    name: str | None = None
    done: bool = False


def by_task(db: Database) -> dict[int, Edit]:
    rows = db.execute("SELECT task, name, done FROM task_edits WHERE task IS NOT NULL")
    return {task: Edit(name, bool(done)) for task, name, done in rows}


def save(db: Database, task: int, edit: Edit, pages: Iterable[int]) -> None:
    db.execute("DELETE FROM task_edits WHERE task = ?", (task,))
    number = db.execute(
        "INSERT INTO task_edits (task, name, done) VALUES (?, ?, ?) RETURNING id", (task, *edit)
    ).get
    db.executemany("INSERT INTO task_pages VALUES (?, ?)", [(page, number) for page in pages])


def pages(db: Database) -> list[tuple[int, int, int]]:
    """Each edit's number with each of its pages and that page's site, the latest edit first."""
    return list(
        db.execute("SELECT edit, page, site FROM task_pages JOIN pages ON pages.id = page ORDER BY edit DESC")
    )


def assign(db: Database, tasks: Mapping[int, int]) -> None:
    """Give each numbered edit to its task, and the others to none."""
    db.execute("UPDATE task_edits SET task = NULL")
    db.executemany("UPDATE task_edits SET task = ?2 WHERE id = ?1", tasks.items())
