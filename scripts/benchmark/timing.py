"""Taking times, and saying them."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def quickest(work: Callable[[], object], tries: int = 3) -> float:
    return min(seconds(work) for _ in range(tries))


def each(work: Callable[[Item], object], items: Iterable[Item], pause: float = 0) -> list[float]:
    times = []
    for item in items:
        time.sleep(pause)
        start = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - start)
    return times


def p95(times: list[float]) -> float:
    return float(np.percentile(times, 95))


def spoken(time: float) -> str:
    return f"{time:.1f} s" if time >= 1 else f"{1000 * time:.3g} ms"


def say(work: str, figure: float | str) -> None:
    print(f"{work}: {figure if isinstance(figure, str) else spoken(figure)}", flush=True)


def compare(work: str, ours: float, baseline: str, theirs: float) -> None:
    ratio = f"{theirs / ours:.1f} times faster" if ours <= theirs else f"{ours / theirs:.2f} times as long"
    say(work, f"{spoken(ours)}; {baseline} {spoken(theirs)}; {ratio}")
