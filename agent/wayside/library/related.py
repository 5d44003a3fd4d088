"""Which pages are about the same thing as a given one, and how surely."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wayside.store import contents
from wayside.store.database import Database
from wayside.text.space import Features, Space
from wayside.text.vectors import Vectors

SHORTLIST = 20
LIKENESS_WEIGHT = 0.55
WEAK, STRONG = 0.15, 0.45


@dataclass(frozen=True)
class Match:
    page: int
    score: float  # what the lane is ordered by
    similarity: float  # of the two pages themselves, from 0 to 1
    strong: bool
    weak: bool


def related(
    db: Database, space: Space, vectors: Vectors, page: int, allowed: NDArray[np.bool_], count: int
) -> list[Match]:
    query = vectors[page]
    if not query.any():
        return []
    found = [int(other) for other in vectors.nearest(query, allowed, max(count, SHORTLIST) + 1)]
    features = contents.features(db, [page, *found])
    matches = []
    for other, closeness in zip(found, (vectors[found] @ query).tolist(), strict=True):
        if other != page:
            similarity = likeness(space, features[page], features[other])
            score = closeness + LIKENESS_WEIGHT * (similarity - closeness)
            matches.append(Match(other, score, similarity, similarity >= STRONG, similarity < WEAK))
    return sorted(matches, key=lambda match: -match.score)[:count]


def likeness(space: Space, a: Features, b: Features) -> float:
    terms = float(space.vocabulary.overlap(a.terms, b.terms)[1].sum())
    if not (a.embedding and b.embedding and a.embedding.model == b.embedding.model):
        return terms
    share = min(a.share, b.share)
    return (1 - share) * terms + share * max(
        0, float(space.meaning(a.embedding) @ space.meaning(b.embedding))
    )
