"""The made-up pages, and ten weeks of someone reading them."""

import random
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

DAY = 86_400
SESSIONS = 36
UNREAD = 2

HOBBIES: dict[str, dict[str, list[str]]] = tomllib.loads(
    files(__package__).joinpath("pages.toml").read_text("utf-8")
)
PAGES = {
    address: {
        "url": f"https://{address}",
        "title": title,
        "text": text,
        "links": [
            {"url": f"https://{to}", "text": pages[to][0]} for to in [*pages][-UNREAD:] if to != address
        ],
    }
    for pages in HOBBIES.values()
    for address, (title, text) in pages.items()
}


def visit(address: str, time: float) -> dict[str, Any]:
    return PAGES[address] | {"time": datetime.fromtimestamp(time, UTC).isoformat(), "dwell": 60}


def history(now: float) -> Iterator[dict[str, Any]]:
    """One hobby every other day. While the bread proofs, this reader checks the sky."""
    chance = random.Random(0)
    for session in range(SESSIONS):
        hobby = ("baking", "cycling", "stargazing", "cycling")[session % 4]
        first, second, *others = [*HOBBIES[hobby]][:-UNREAD]
        trail = [first, second, *chance.sample(others, 2)]
        if hobby == "baking":
            trail += [*HOBBIES["stargazing"]][:2]
        for step, address in enumerate(trail):
            yield visit(address, now - 2 * DAY * (SESSIONS - session) + 70 * step)
