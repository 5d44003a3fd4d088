"""The entries of a visit log, the same in a file and over HTTP."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct, field


class Link(Struct, frozen=True):
    url: str
    text: str = ""


class Visit(Struct, frozen=True, omit_defaults=True):
    time: datetime
    url: str
    id: str | int | None = None
    title: str | None = None
    text: str | None = None
    html: str | None = None
    links: tuple[Link, ...] | None = None
    dwell: Annotated[float, Meta(ge=0)] | None = None
    source: str | None = None
    window: str | int | None = None
    tab: str | int | None = None
    referrer: str | None = field(default=None, name="from")
    transition: str | None = None
    signals: tuple[str, ...] = ()


class BrowserEvent(Struct, frozen=True, omit_defaults=True):
    time: datetime
    event: Literal["open", "close"]
    source: str | None = None


Entry = Visit | BrowserEvent
