"""Telling near-duplicates by a 128-bit SimHash of their runs of three terms."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wayside.text.vectors import Ids, with_room

RUN = 3
# Texts that share nine runs in ten differ in about 18 bits, and unrelated ones in 64 ± 6.
NEAR_BITS = 24
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93], np.uint64)


def fingerprint(terms: Sequence[int]) -> bytes:
    sequence = np.array([term for term in terms if term] + [0] * (RUN - 1), np.uint64)
    runs = np.zeros((len(sequence) - RUN + 1, len(_MIXERS)), np.uint64)
    for offset in range(RUN):
        runs = (runs + sequence[offset : offset + len(runs), None]) * _MIXERS
        runs ^= runs >> np.uint64(29)
    bits = np.unpackbits((runs * _MIXERS).astype("<u8").view(np.uint8), axis=1)
    return np.packbits(2 * bits.sum(axis=0) > len(bits)).tobytes()


class Fingerprints:
    """Some pages' fingerprints, to search."""

    def __init__(self) -> None:
        self._bits: NDArray[np.uint64] = np.zeros((0, 2), np.uint64)

    def put(self, page: int, mark: bytes) -> None:
        self._bits = with_room(self._bits, page)
        self._bits[page] = np.frombuffer(mark, np.uint64)

    def drop(self, page: int) -> None:
        self._bits[page : page + 1] = 0

    def like(self, mark: bytes) -> Ids:
        low, high = np.frombuffer(mark, np.uint64)
        distances = np.bitwise_count(self._bits[:, 0] ^ low) + np.bitwise_count(self._bits[:, 1] ^ high)
        near = np.flatnonzero(distances <= NEAR_BITS)
        return near[self._bits[near].any(axis=1)]
