"""Pages, their sites, text and links."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from wayside.capture import urls
from wayside.capture.visit import Link
from wayside.store.database import Database, as_list


class Page(NamedTuple):
    id: int
    key: str
    url: str
    title: str
    site: int


def find(db: Database, url: str) -> Page | None:
    query = "SELECT id, key, url, title, site FROM pages WHERE key = ?"
    row = db.execute(query, (urls.canonical(url),)).fetchone()
    return Page(*row) if row else None


def by_id(db: Database, ids: Iterable[int]) -> dict[int, Page]:
    query = "SELECT id, key, url, title, site FROM pages WHERE id IN (SELECT value FROM json_each(?))"
    return {row[0]: Page(*row) for row in db.execute(query, (as_list(ids),))}


def ids_by_key(db: Database, keys: Iterable[str]) -> dict[str, int]:
    query = "SELECT key, id FROM pages WHERE key IN (SELECT value FROM json_each(?))"
    return dict(db.execute(query, (as_list(keys),)))


def add(db: Database, url: str) -> Page:
    site = site_id(db, url)
    if site is None:
        site = db.execute("INSERT INTO sites (name) VALUES (?) RETURNING id", (urls.site(url),)).get
    key = urls.canonical(url)
    page = db.execute(
        "INSERT INTO pages (key, url, site) VALUES (?, ?, ?) RETURNING id", (key, url, site)
    ).get
    return Page(page, key, url, "", site)


def update(db: Database, page: Page) -> None:
    db.execute("UPDATE pages SET url = ?, title = ? WHERE id = ?", (page.url, page.title, page.id))


def delete(db: Database, page: int) -> None:
    set_content(db, page, "", ())
    site = db.execute("DELETE FROM pages WHERE id = ? RETURNING site", (page,)).get
    db.execute(
        "DELETE FROM sites WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM pages WHERE site = ?1)", (site,)
    )


def site_id(db: Database, url: str) -> int | None:
    site: int | None = db.execute("SELECT id FROM sites WHERE name = ?", (urls.site(url),)).get
    return site


def site_name(db: Database, site: int) -> str:
    return str(db.execute("SELECT name FROM sites WHERE id = ?", (site,)).get or "")


def content(db: Database, page: int) -> tuple[str, tuple[Link, ...]]:
    row = db.execute("SELECT text, links FROM texts WHERE page = ?", (page,)).fetchone()
    return (row[0], msgspec.json.decode(row[1], type=tuple[Link, ...])) if row else ("", ())


def set_content(db: Database, page: int, text: str, links: Sequence[Link]) -> None:
    old, new = (
        {_target(urls.canonical(link.url)) for link in each} for each in (content(db, page)[1], links)
    )
    db.executemany(
        """INSERT INTO link_counts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET pages = pages + ?2""",
        [(target, 1 if target in new else -1) for target in old ^ new],
    )
    db.executemany("DELETE FROM link_counts WHERE target = ? AND pages = 0", [(gone,) for gone in old - new])
    if text or links:
        db.execute("REPLACE INTO texts VALUES (?, ?, ?)", (page, text, msgspec.json.encode(links)))
    else:
        db.execute("DELETE FROM texts WHERE page = ?", (page,))


def link_counts(db: Database, keys: Iterable[str]) -> list[int]:
    """For each canonical URL, how many known pages link to it."""
    query = (
        """SELECT ifnull(pages, 0) FROM json_each(?) LEFT JOIN link_counts ON target = value ORDER BY key"""
    )
    return [count for (count,) in db.execute(query, (as_list(map(_target, keys)),))]


def _target(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=7).digest())
