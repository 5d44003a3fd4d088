"""Naming an interest by a phrase that its pages share and its neighbours' pages do not."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from wayside.text.phrases import Key, Phrases, key, written
from wayside.text.terms import Vocabulary

TEXT_WEIGHT = 0.6  # of a phrase in the text, beside one in the title
CANDIDATES = 60
COLLOCATION_BONUS = 1.8
DISCOUNT = 0.7
PAIR_BELOW = 0.5
LOYALTY = 1.25


@dataclass(frozen=True)
class Usage:
    """What share of some pages use each phrase, and how they spell it."""

    shares: dict[Key, float]
    spellings: dict[Key, Counter[str]]
    pages: int

    @classmethod
    def of(cls, pages: Sequence[Phrases]) -> "Usage":
        shares: dict[Key, float] = defaultdict(float)
        spellings: dict[Key, Counter[str]] = defaultdict(Counter)
        for page in pages:
            weights = {}
            for phrases, weight in ((page.text, TEXT_WEIGHT), (page.title, 1.0)):
                for phrase in phrases:
                    weights[identity := key(phrase)] = weight
                    spellings[identity][phrase] += 1
            for identity, weight in weights.items():
                shares[identity] += weight / len(pages)
        return cls(dict(shares), dict(spellings), len(pages))

    def spelling(self, identity: Key) -> str:
        return written(self.spellings[identity].most_common(1)[0][0])


def describe(own: Usage, around: Usage, vocabulary: Vocabulary, collocations: Collection[Key]) -> list[Key]:
    """The phrases that best tell these pages from those around them, best first."""
    scores = {}
    for identity in sorted(own.shares, key=lambda k: -own.shares[k])[:CANDIDATES]:
        share = own.shares[identity] - DISCOUNT * around.shares.get(identity, 0) - 0.9 / own.pages
        rarity = vocabulary.rarity(vocabulary.rows(np.array(identity, np.uint32))).mean()
        scores[identity] = share * rarity**0.5 * (COLLOCATION_BONUS if identity in collocations else 1)
    return sorted(scores, key=lambda k: -scores[k])


def choose(own: Usage, ranked: Sequence[Key], taken: Collection[str]) -> str:
    """The best label that is not taken. `taken` is in lower case."""
    for identity in ranked:
        label = own.spelling(identity)
        if label.casefold() not in taken:
            return label[0].upper() + label[1:]
    return next(label for n in range(1, len(taken) + 2) if (label := f"Other {n}").casefold() not in taken)
