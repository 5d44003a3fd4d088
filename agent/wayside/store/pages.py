"""Pages, their sites, text and links."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from wayside.capture import urls
from wayside.capture.visit import Link
from wayside.store.database import Database, as_list

MAX_COUNTED = 500

_LINKS = msgspec.json.Decoder(tuple[Link, ...])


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


def ever_added(db: Database) -> int:
    return int(db.execute("SELECT ifnull(max(id), 0) FROM pages").get)


def update(db: Database, page: Page) -> None:
    db.execute("UPDATE pages SET url = ?, title = ? WHERE id = ?", (page.url, page.title, page.id))


def delete(db: Database, page: int) -> None:
    _uncount_links(db, page)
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
    return (row[0], _LINKS.decode(row[1])) if row else ("", ())


def links(db: Database, page: int) -> tuple[Link, ...]:
    return _LINKS.decode(db.execute("SELECT links FROM texts WHERE page = ?", (page,)).get or b"[]")


def has_text(db: Database, page: int) -> bool:
    return bool(db.execute("SELECT octet_length(text) FROM texts WHERE page = ?", (page,)).get)


def texts(db: Database, ids: Iterable[int]) -> dict[int, str]:
    query = "SELECT page, text FROM texts WHERE page IN (SELECT value FROM json_each(?))"
    return dict(db.execute(query, (as_list(ids),)))


def set_content(db: Database, page: int, text: str, links: Sequence[Link]) -> None:
    """The new links count only once `count_links` is called, which an import leaves for later."""
    _uncount_links(db, page)
    if text or links:
        db.execute("REPLACE INTO texts VALUES (?, ?, ?)", (page, msgspec.json.encode(links), text))
    else:
        db.execute("DELETE FROM texts WHERE page = ?", (page,))


def count_links(db: Database, page: int) -> None:
    db.execute("INSERT OR IGNORE INTO links SELECT value, ? FROM json_each(?)", (page, _targets(db, page)))


def _uncount_links(db: Database, page: int) -> None:
    if (targets := _targets(db, page)) != "[]":
        db.execute(
            "DELETE FROM links WHERE page = ? AND target IN (SELECT value FROM json_each(?))", (page, targets)
        )


def _targets(db: Database, page: int) -> str:
    return as_list({_target(urls.canonical(link.url)) for link in links(db, page)})


def link_counts(db: Database, keys: Iterable[str]) -> list[int]:
    """For each canonical URL, how many known pages link to it, up to MAX_COUNTED."""
    query = """SELECT (SELECT count(*) FROM (SELECT 1 FROM links WHERE target = value LIMIT ?))
        FROM json_each(?) ORDER BY key"""
    return [count for (count,) in db.execute(query, (MAX_COUNTED, as_list(map(_target, keys))))]


def linking_to(db: Database, keys: Iterable[str], hosts: Iterable[str]) -> set[int]:
    """The pages that may link to these canonical URLs or hosts. Those not yet read all may."""
    query = """SELECT page FROM links WHERE target IN (SELECT value FROM json_each(?))
        UNION SELECT page FROM unread"""
    found = {page for (page,) in db.execute(query, (as_list(map(_target, keys)),))}
    for host in hosts:
        # A host that is not ASCII can be written in several ways.
        sought = "" if "xn--" in host else host
        found.update(
            page for (page,) in db.execute("SELECT page FROM texts WHERE instr(lower(links), ?)", (sought,))
        )
    return found


@lru_cache(maxsize=2048)
def _target(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=7).digest())
