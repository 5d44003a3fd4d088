"""Reading RSS, Atom and JSON feeds."""

import calendar
import io
import re
from dataclasses import dataclass
from datetime import datetime
from html import unescape
from typing import Any
from urllib.parse import urljoin

import msgspec

from wayside.errors import WaysideError

MAX_TITLE, MAX_SUMMARY = 300, 400
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")


@dataclass(frozen=True)
class Item:
    url: str
    title: str
    summary: str = ""
    time: float | None = None


@dataclass(frozen=True)
class Channel:
    title: str
    items: list[Item]


class _JsonItem(msgspec.Struct):
    url: str | None = None
    external_url: str | None = None
    title: str | None = None
    summary: str | None = None
    content_text: str | None = None
    content_html: str | None = None
    date_published: str | None = None
    date_modified: str | None = None


class _JsonFeed(msgspec.Struct):
    items: list[_JsonItem]
    title: str = ""


def plain(text: str | None, limit: int, markup: bool = False) -> str:
    """
    >>> plain("<p>Rye &amp;\\n <b>spelt</b></p>", 80, markup=True)
    'Rye & spelt'
    """
    text = (text or "")[: 20 * limit]
    text = unescape(_TAG.sub(lambda tag: " " * (tag[0][1:3] in ("/p", "br")), text)) if markup else text
    return " ".join(text.encode(errors="replace").decode().split())[:limit]


def read(body: bytes, url: str, content_type: str = "") -> Channel:
    if (bare := body.removeprefix(b"\xef\xbb\xbf").lstrip()).startswith(b"{"):
        return _json(bare, url)
    import feedparser

    # Given bytes, feedparser would first try them as the name of a file.
    headers = {"content-location": url, "content-type": content_type or "application/xml"}
    parsed = feedparser.parse(
        io.BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not (parsed.get("version") or parsed.entries):
        raise WaysideError("It is not an RSS, Atom or JSON feed.")
    return Channel(_text(parsed.feed, "title", MAX_TITLE), [_item(entry, url) for entry in parsed.entries])


def _item(entry: Any, base: str) -> Item:
    dates = (dict.get(entry, f"{kind}_parsed") for kind in ("published", "updated", "created"))
    date = next(filter(None, dates), None)
    link = entry.get("feedburner_origlink") or entry.get("link") or ""
    return Item(
        _joined(base, link),
        _text(entry, "title", MAX_TITLE),
        _text(entry, "summary", MAX_SUMMARY),
        date and calendar.timegm(date),
    )


def _text(parsed: Any, name: str, limit: int) -> str:
    return plain(
        parsed.get(name), limit, markup="html" in parsed.get(f"{name}_detail", {}).get("type", "html")
    )


def _json(body: bytes, url: str) -> Channel:
    try:
        feed = msgspec.json.decode(body, type=_JsonFeed)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise WaysideError("It is JSON, but not a JSON feed.") from error
    items = [
        Item(
            _joined(url, each.url or each.external_url or ""),
            plain(each.title, MAX_TITLE),
            plain(each.summary or each.content_text, MAX_SUMMARY)
            or plain(each.content_html, MAX_SUMMARY, markup=True),
            _moment(each.date_published or each.date_modified),
        )
        for each in feed.items
    ]
    return Channel(plain(feed.title, MAX_TITLE), items)


def _joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip()) if link else ""
    except ValueError:
        return ""


def _moment(text: str | None) -> float | None:
    try:
        return datetime.fromisoformat(text or "").timestamp()
    except (ValueError, OverflowError, OSError):
        return None
