"""The public browsing data as visit logs, and what the engine makes of them."""

import gzip
import json
import pickle
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from wayside import refit
from wayside.engine import Engine
from wayside.evaluate import moments
from wayside.learn.sessions import Trail
from wayside.learn.transactions import Path as Categories
from wayside.settings import Settings
from wayside.store import trails
from wayside.store.database import connect
from wayside.text.embeddings import Embedder, fetch

SECONDS_PER_CLICK = 15  # a game has only its starting time
MAX_CLICKS = 400  # of one player, so that the keenest few do not decide the weights

Log = list[dict[str, Any]]


@dataclass(frozen=True)
class Replayed:
    record: moments.Record
    trail: Trail
    paths: dict[int, Categories]


def people(data: Path) -> dict[str, Log]:
    return {path.name.split(".")[0]: read(path) for path in sorted((data / "people").glob("*.jsonl.gz"))}


def players(data: Path) -> dict[str, Log]:
    articles = {article["name"]: article for article in read(data / "wikispeedia/articles.jsonl.gz")}

    def page(name: str) -> dict[str, Any]:
        return {"url": f"https://wiki.example/a/{name}", "title": articles[name]["title"]}

    def visits(games: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        time = 0
        for game in games:
            time, history = max(time, game["start"]), list[str]()
            for click in game["path"]:
                history = history[:-1] if click == "<" else [*history, click]
                if history and (article := articles.get(history[-1])):
                    time += SECONDS_PER_CLICK
                    targets = (page(name) for name in article["links"] if name in articles)
                    links = [{"url": target["url"], "text": target["title"]} for target in targets]
                    moment = datetime.fromtimestamp(time, UTC).isoformat()
                    yield page(history[-1]) | {"time": moment, "text": article["text"], "links": links}

    everyone = read(data / "wikispeedia/players.jsonl.gz")
    return {f"player-{n}": [*visits(player["games"])][:MAX_CLICKS] for n, player in enumerate(everyone)}


def pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,))


def replayed(data: Path, saved: Path | None) -> tuple[dict[str, Replayed], dict[str, Replayed]]:
    """The people and the players, each run through a new engine or taken from where they were `saved`."""
    with pool() as workers:
        jobs = [
            {name: workers.submit(_recall, name, log, saved) for name, log in logs.items()}
            for logs in (people(data), players(data))
        ]
        of_people, of_players = ({name: job.result() for name, job in each.items()} for each in jobs)
    return of_people, of_players


def _recall(name: str, log: Log, saved: Path | None) -> Replayed:
    file = saved / f"{name}.pickle" if saved else None
    if file and file.exists():
        known: Replayed = pickle.loads(file.read_bytes())
        return known
    print(f"Replaying {name}", file=sys.stderr)
    result = replay(log)
    if file:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(result))
    return result


def replay(log: Log) -> Replayed:
    engine = new_engine()
    record = moments.record(engine, log)
    trail = trails.latest(engine.db, trails.EVERYTHING)
    return Replayed(record, trail, refit.Snapshot.of(trail, engine.knowledge, len(trail)).paths)


def new_engine() -> Engine:
    engine = Engine(connect(), Settings())
    engine.use(_embedder())
    return engine


@cache
def _embedder() -> Embedder:
    """The same few thousand texts come up in log after log, so each is embedded once."""

    class Remembering(Embedder):
        def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
            return embedded(tuple(texts))

    embedder = Remembering(fetch(Settings().model))
    embedded = cache(lambda texts: Embedder.embed(embedder, texts))
    return embedder


def read(path: Path) -> Log:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
