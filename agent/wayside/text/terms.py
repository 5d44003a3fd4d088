"""A text as a bag of terms, and how rare each term is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wayside.text.vectors import Floats, unit

BAG = np.dtype([("term", "<u4"), ("count", "u1")])
Bag = NDArray[np.void]

MAX_TERMS = 200
TITLE_WEIGHT = 2


def bag(title: Sequence[int], text: Sequence[int] = ()) -> Bag:
    """The most frequent terms with their counts, in the order of their numbers."""
    counts = Counter([*title] * TITLE_WEIGHT + [*text])
    del counts[0]
    return np.array(sorted((term, min(count, 255)) for term, count in counts.most_common(MAX_TERMS)), BAG)


@dataclass(frozen=True)
class Vocabulary:
    """The terms that recur in a sample of pages, and in how many pages each stands."""

    terms: NDArray[np.uint32]
    frequencies: NDArray[np.int32]
    pages: int

    @classmethod
    def of(cls, bags: Sequence[Bag], size: int) -> "Vocabulary":
        # Term 0 stands for all that is unknown.
        terms, counts = np.unique(np.concatenate([[0], *(b["term"] for b in bags)]), return_counts=True)
        kept = np.argsort(-counts, kind="stable")[:size]
        kept = np.append(0, np.sort(kept[counts[kept] > 1]))
        return cls(terms[kept].astype(np.uint32), counts[kept].astype(np.int32), len(bags))

    def rows(self, terms: NDArray[np.uint32]) -> NDArray[np.intp]:
        """Where each term stands in `terms`; 0 if it is unknown."""
        rows = np.searchsorted(self.terms, terms) % len(self.terms)
        return np.where(self.terms[rows] == terms, rows, 0)

    def rarity(self, rows: NDArray[np.intp]) -> Floats:
        """Inverse document frequency."""
        return (1 + np.log((self.pages + 1) / self.frequencies[rows])).astype(np.float32)

    def weigh(self, terms: Bag) -> tuple[NDArray[np.intp], Floats]:
        """The bag's rows and its TF-IDF weights, of unit length."""
        rows, weights = self.raw_weights(terms)
        return rows, unit(weights)

    def raw_weights(self, terms: Bag) -> tuple[NDArray[np.intp], Floats]:
        rows = self.rows(terms["term"])
        return rows, (1 + np.log(terms["count"], dtype=np.float32)) * self.rarity(rows)
