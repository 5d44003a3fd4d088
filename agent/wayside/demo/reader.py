"""The made-up pages, and twelve weeks of someone reading them."""

import random
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any
from urllib.parse import quote_plus

from wayside.cli.access import Access
from wayside.times import DAY, iso

SESSIONS, WEEKS = 150, 12
UNREAD = 2
FOLLOWED_BY = {"baking": ["stargazing"], "gardening": ["baking"], "programming": ["cycling"]}
SEARCHES = {
    "baking": ["sourdough loaf too dense", "sourdough starter not rising"],
    "cycling": ["bicycle chain skips gears", "adjust bicycle derailleur"],
    "stargazing": ["planets in the sky tonight", "first telescope eyepiece"],
    "gardening": ["when to sow tomato seeds", "compost for clay soil"],
    "japan": ["japan rail pass worth it", "kyoto temples itinerary"],
    "programming": ["rust borrow checker error", "async rust runtime"],
}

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
    """While the bread proofs, this reader checks the sky. The garden gives way to a trip, and to Rust."""
    chance = random.Random(0)
    for session in range(SESSIONS):
        late = session / SESSIONS
        weights = {
            "baking": 2,
            "cycling": 2,
            "stargazing": 1,
            "gardening": 4 * (1 - late),
            "japan": 6 * late**2,
            "programming": 1 + 3 * late,
        }
        hobby = chance.choices([*weights], [*weights.values()])[0]
        time = now - DAY * WEEKS * 7 * (1 - late) + chance.uniform(0, DAY / 4)
        for each in (hobby, *FOLLOWED_BY.get(hobby, [])[: chance.random() < 0.85]):
            first, second, *others = [*HOBBIES[each]][:-UNREAD]
            if chance.random() < 0.3:
                query = chance.choice(SEARCHES[each])
                yield {
                    "time": iso(time),
                    "url": f"https://find.example/search?q={quote_plus(query)}",
                    "title": query,
                    "dwell": 8,
                }
                time += 10
            for address in (
                first,
                second,
                *chance.sample(others, chance.randint(2, 4 if each == hobby else 2)),
            ):
                dwell = round(chance.uniform(30, 150))
                yield visit(address, time) | {"dwell": dwell, "source": "Demo browser"}
                time += dwell + 5


def live(engine: Access, now: float) -> None:
    engine.send(list(history(now)))
    engine.finish(lambda _: None)
