"""Which pages are about the same thing as a given one, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from wayside.arrays import find
from wayside.learn.interests.sensitive import is_sensitive
from wayside.store import contents
from wayside.store.database import Database
from wayside.text.boilerplate import Wording
from wayside.text.space import Features, Space
from wayside.text.vectors import Floats, Vectors, unit
from wayside.text.words import bare, term, words

SHORTLIST = 20
LIKENESS_WEIGHT = 0.55
# In likeness. Unrelated pages share few terms but some meaning, so the bar rises with the embedding's share.
WEAK, WEAK_BY_MEANING, STRONG = 0.07, 0.2, 0.45
SHARED_WORDS = 3


@dataclass(frozen=True)
class Match:
    page: int
    score: float  # what the lane is ordered by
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
    others = [other for other in found if other != page]
    similarities = _likeness(space, features[page], [features[other] for other in others])
    closeness = vectors[others] @ query
    scores = closeness + LIKENESS_WEIGHT * (similarities - closeness)
    weak = WEAK + WEAK_BY_MEANING * features[page].share
    matches = (
        Match(other, score, similarity >= STRONG, similarity < weak)
        for other, score, similarity in zip(others, scores.tolist(), similarities.tolist(), strict=True)
    )
    return sorted(matches, key=lambda match: -match.score)[:count]


def meaning(
    db: Database,
    space: Space,
    vectors: Vectors,
    text: Features,
    allowed: NDArray[np.bool_] | None,
    count: int,
) -> dict[int, float]:
    """A model says nothing true of a text in a language that it does not know."""
    if not (text.embedding and text.embedding.fluency):
        return {}
    found = contents.features(db, vectors.nearest(space.vector(text), allowed, count))
    embedded = {
        page: each.embedding.codes
        for page, each in found.items()
        if each.embedding and each.embedding.model == text.embedding.model
    }
    if not embedded:
        return {}
    cosines = unit([*embedded.values()]) @ unit(text.embedding.codes) * text.embedding.fluency**0.5
    return dict(zip(embedded, cosines.tolist(), strict=True))


def _likeness(space: Space, page: Features, others: Sequence[Features]) -> Floats:
    """How alike the pages themselves are, in their exact terms and their whole embeddings."""
    weights = space.vocabulary.weigh(page.terms)[1]
    own = space.meaning(page.embedding) if page.embedding else np.zeros(0)
    alike = np.zeros(len(others), np.float32)
    for row, other in enumerate(others):
        at = find(page.terms["term"], other.terms["term"])
        alike[row] = (weights[at] * (at >= 0)) @ space.vocabulary.weigh(other.terms)[1]
        if page.embedding and other.embedding and page.embedding.model == other.embedding.model:
            meaning = max(0, float(space.meaning(other.embedding) @ own))
            alike[row] += min(page.share, other.share) * (meaning - alike[row])
    return alike


def shared_words(db: Database, space: Space, page: int, other: int) -> list[str]:
    """The words that most make two pages alike, as the first spells them, and none that is sensitive."""
    features, source = contents.features(db, (page, other)), contents.source(db, page)
    if not source or page not in features or other not in features:
        return []
    shared, weights = space.vocabulary.overlap(features[page].terms, features[other].terms)
    spelled = _spellings(source.wording)
    best = (spelled.get(found) for found in shared[np.argsort(-weights, kind="stable")].tolist())
    chosen = list(islice(filter(None, best), SHARED_WORDS))
    return [] if is_sensitive(chosen) else chosen


@lru_cache(maxsize=2)
def _spellings(wording: Wording) -> dict[int, str]:
    return {term(word): bare(word) for word in reversed(dict.fromkeys(words("\n".join(wording))))}
