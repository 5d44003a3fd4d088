"""Unit vectors, kept at one byte a number."""

from typing import Any, TypeVar

import numkong
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Codes = NDArray[np.int8]
Ids = NDArray[np.integer[Any]]
T = TypeVar("T", bound=np.generic)

WIDTH = 256
SCAN_ROWS = 2048  # as many as stay in the processor's cache once they are floats
THIN = 100  # times as many pages as are sought


def unit(vectors: ArrayLike) -> Floats:
    """Each row at length 1. A zero row stays zero."""
    rows = np.asarray(vectors, np.float32)
    return np.asarray(rows / np.maximum(np.sqrt(np.vecdot(rows, rows)), 1e-12)[..., None], np.float32)


def quantize(vectors: Floats) -> Codes:
    """Each row's direction in bytes; `unit` gives it back."""
    largest = np.abs(vectors).max(axis=-1, keepdims=True, initial=1e-12)
    return np.asarray(np.rint(vectors * (127 / largest)), np.int8)


def with_room(array: NDArray[T], index: int, fill: int = 0) -> NDArray[T]:
    """The array, lengthened if need be to have this index."""
    if index < len(array):
        return array
    longer = np.full((index + 64 + index // 8, *array.shape[1:]), fill, array.dtype)
    longer[: len(array)] = array
    return longer


class Vectors:
    """A unit vector for each page id, and zeros for a page that has none."""

    def __init__(self, width: int = WIDTH) -> None:
        self.width = width
        self._codes = np.zeros((1, width), np.int8)
        self._scales = np.zeros(1, np.float32)

    def put(self, pages: ArrayLike, codes: Codes) -> None:
        ids = np.asarray(pages, np.intp)
        highest = int(ids.max(initial=0))
        self._codes, self._scales = with_room(self._codes, highest), with_room(self._scales, highest)
        self._codes[ids] = codes
        lengths = np.sqrt(np.einsum("...i,...i->...", codes, codes, dtype=np.float32))
        self._scales[ids] = (lengths > 0) / np.maximum(lengths, 1)

    def drop(self, page: int) -> None:
        self.put(page, np.zeros(self.width, np.int8))

    def __getitem__(self, pages: ArrayLike) -> Floats:
        ids = np.asarray(pages, np.intp)
        scales = self._scales.take(ids, mode="clip") * ((ids >= 0) & (ids < len(self._scales)))
        return np.asarray(self._codes.take(ids, axis=0, mode="clip") * scales[..., None], np.float32)

    def nearest(self, query: Floats, allowed: NDArray[np.bool_] | None, count: int) -> Ids:
        """The allowed pages closest to the query, closest first."""
        known = len(self._scales) if allowed is None else min(len(allowed), len(self._scales))
        products = numkong.cdist(
            quantize(query)[None], self._codes[:known], metric="dot", out_dtype="float32"
        )
        scores = np.asarray(products)[0] * self._scales[:known]
        scores[self._scales[:known] == 0] = -np.inf
        if allowed is not None:
            scores[~allowed[:known]] = -np.inf
        # The best of a thin sample bound the best of all from below, which spares a sort of everything.
        sample = scores[:: 1 + known // (THIN * count)]
        floor = np.partition(sample, -count)[-count] if len(sample) > count else -np.inf
        best = np.flatnonzero(scores >= max(floor, np.finfo(np.float32).min))
        return best[np.argsort(-scores[best], kind="stable")[:count]]
