"""Years of made-up browsing over real text, from a seed."""

import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import Any

VISITS, PAGES = 100_000, 40_000
SITES, TASKS = 2500, 60
DAY = 86_400
LINKS = 30

Entry = dict[str, Any]


@dataclass
class Author:
    """Makes pages from runs of an article's sentences, and from those of an article that it links to."""

    articles: dict[str, Entry]
    chance: random.Random

    @classmethod
    def of(cls, data: Path, seed: int) -> "Author":
        with gzip.open(data / "wikispeedia/articles.jsonl.gz") as lines:
            articles = {each["name"]: each for each in map(json.loads, lines)}
        for article in articles.values():
            article["sentences"] = article["text"].split(". ")
            article["links"] = [name for name in article["links"] if name in articles] or [article["name"]]
        return cls(articles, random.Random(seed))

    def near(self, name: str) -> str:
        return str(self.chance.choice(self.articles[name]["links"]))

    def passage(self, name: str, length: int) -> str:
        sentences = self.articles[name]["sentences"]
        start = self.chance.randrange(max(len(sentences) - length, 1))
        return ". ".join(sentences[start : start + length])

    def address(self, name: str, number: int) -> str:
        # A few sites have most of the pages.
        site = int(SITES ** random.Random(f"{name} {number % 3}").random())
        return f"https://site{site}.example/{name}/{number}"

    def page(self, name: str, number: int, with_text: bool) -> Entry:
        article = self.articles[name]
        title = f"{article['title']}: {' '.join(self.passage(name, 1).split()[:7])}"
        page: Entry = {"url": self.address(name, number), "title": title}
        if with_text:
            parts = [(name, self.chance.randint(8, 30)), (self.near(name), self.chance.randint(4, 14))]
            page["text"] = "\n".join(self.passage(*part) for part in parts)
            page["links"] = [
                {"url": self.address(to, self.chance.randrange(40)), "text": self.articles[to]["title"]}
                for to in article["links"][:LINKS]
            ]
        return page


def history(author: Author, end: float, visits: int = VISITS, pages: int = PAGES) -> Iterator[Entry]:
    """Sessions of one to three recurring tasks. Every other page has text, which its first visit brings."""
    chance = author.chance
    themes = chance.sample(sorted(author.articles), TASKS)
    popularity = list(accumulate(1 / rank for rank in range(3, TASKS + 3)))
    known: list[list[Entry]] = [[] for _ in themes]
    numbers = dict.fromkeys(author.articles, 0)
    made, time = 0, end - visits / 100 * DAY
    task, name, left = 0, themes[0], 0
    for step in range(visits):
        if not left:
            left = chance.randint(4, 30)
            habit = chance.random() < 0.3
            task = task ^ 1 if habit else chance.choices(range(TASKS), cum_weights=popularity)[0]
            name = themes[task]
            if not habit:
                time = max(time, end - (visits - step) / 100 * DAY)
        left -= 1
        if not known[task] or chance.random() < (pages - made) / (visits - step):
            name = author.near(name if chance.random() < 0.7 else themes[task])
            numbers[name] += 1
            page = author.page(name, numbers[name], with_text=made % 2 == 0)
            known[task].append({"url": page["url"], "title": page["title"]})
            made += 1
        else:
            page = known[task][int(len(known[task]) ** chance.random()) - 1]
        dwell = round(min(chance.lognormvariate(3, 1.2), 600), 1)
        yield page | {"time": datetime.fromtimestamp(time, UTC).isoformat(), "dwell": dwell}
        time += dwell + 1


def write(path: Path, entries: Iterator[Entry]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(entry) + "\n" for entry in entries)
