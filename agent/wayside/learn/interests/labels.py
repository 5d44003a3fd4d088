"""Naming an interest by a phrase or two that describe its pages and not its neighbours'."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import files
from itertools import combinations
from zlib import crc32

import numpy as np

from wayside.text.phrases import Key, Phrases, key, written
from wayside.text.terms import Vocabulary
from wayside.text.vectors import Floats
from wayside.text.words import term, words

# A broad interest's pages seldom say what they have in common, so the model may pick one of these.
FIELDS = {
    name: [subject.strip() for subject in subjects.split(",")]
    for name, subjects in tomllib.loads(
        files(__package__).joinpath("subjects.toml").read_text("utf-8")
    ).items()
}
SUBJECTS = [subject for subjects in FIELDS.values() for subject in subjects]
JOINER = " & "
_STOCK = {name.casefold() for name in (*SUBJECTS, *FIELDS)}

TEXT_WEIGHT = 0.6  # of a phrase in the text, beside one in the title
COMMONEST, CANDIDATES = 80, 8  # phrases that are weighed by their use, and then by their meaning too
COLLOCATION_BONUS = 1.6
CONTRAST = 0.5  # how much it counts against a name that it covers the neighbours too
NEAR, NEAREST = 0.18, 0.42  # cosines at which a phrase begins to cover a page, and covers it whole
RIVAL = 0.6  # of a page's cosine with its nearest subject, from which another begins to cover it too
SUBJECT_WORTH, FIELD_WORTH = 0.95, 0.8  # beside the pages' own best phrase
SECOND_WORTH = 0.68  # of a label with two names

Identity = frozenset[int]


@lru_cache(maxsize=4096)
def identity(label: str) -> Identity:
    """What labels share that say the same: "Cell" and "cells"."""
    return frozenset(filter(None, map(term, words(label)))) or frozenset([crc32(label.casefold().encode())])


def is_stock(name: str) -> bool:
    """Whether a name is one of Wayside's own, and so quotes no page."""
    return name.startswith("#") or name.casefold() in _STOCK


@dataclass(frozen=True)
class Sample:
    """Some pages of an interest, or of its neighbours."""

    phrases: Sequence[Phrases]
    meanings: Floats
    """Each page's embedding, shortened by as much as the model does not know its language."""

    @cached_property
    def uses(self) -> dict[Key, dict[int, float]]:
        """For each phrase, the pages that use it and how prominently."""
        uses = defaultdict[Key, dict[int, float]](dict)
        for row, page in enumerate(self.phrases):
            for phrases, weight in ((page.text, TEXT_WEIGHT), (page.title, 1.0)):
                for phrase in phrases:
                    uses[key(phrase)][row] = weight
        return dict(uses)

    def use(self, phrase: Key) -> Floats:
        weights, used = np.zeros(len(self.phrases), np.float32), self.uses.get(phrase, {})
        weights[list(used)] = list(used.values())
        return weights

    def share(self, phrase: Key) -> float:
        return sum(self.uses.get(phrase, {}).values()) / max(len(self.phrases), 1)


@dataclass(frozen=True)
class Phrase:
    text: str
    key: Key
    rarity: float


@dataclass(frozen=True)
class Name:
    """A possible label, with how far it covers each page of the interest, and the neighbours on average."""

    text: str
    inside: Floats
    outside: float


def telling(own: Sample, around: Sample, vocabulary: Vocabulary, pairs: Collection[Key]) -> list[Phrase]:
    """The phrases whose use best tells these pages from those around them, best first."""
    rarities, scores = {}, {}
    for phrase in sorted(own.uses, key=lambda each: -own.share(each))[:COMMONEST]:
        rarity = float(vocabulary.rarity(vocabulary.rows(np.array(phrase, np.uint32))).mean())
        rarities[phrase] = rarity * (COLLOCATION_BONUS if phrase in pairs else 1)
        # What only one page says is that page's subject, not the interest's.
        shared = own.share(phrase) - 0.9 * max(own.uses[phrase].values()) / len(own.phrases)
        scores[phrase] = (shared - CONTRAST * around.share(phrase)) * rarities[phrase]
    spellings = {each: Counter[str]() for each in sorted(scores, key=lambda each: -scores[each])}
    for text in (text for page in own.phrases for part in page for text in part):
        if key(text) in spellings:
            spellings[key(text)][text] += 1
    return [
        Phrase(written(ways.most_common(1)[0][0]), each, rarities[each]) for each, ways in spellings.items()
    ]


def phrase_names(own: Sample, around: Sample, phrases: Sequence[Phrase], meanings: Floats) -> list[Name]:
    """A phrase covers a page by standing in it, and by meaning what it does."""
    rarest = max((phrase.rarity for phrase in phrases), default=1)

    def cover(sample: Sample, phrase: Phrase, meaning: Floats) -> Floats:
        used = sample.use(phrase.key) * (phrase.rarity / rarest) ** 0.5
        meant = np.interp(sample.meanings @ meaning, (NEAR, NEAREST), (0, 1))
        return np.asarray(0.4 * used + 0.6 * meant, np.float32)

    return [
        Name(phrase.text, cover(own, phrase, meaning), _mean(cover(around, phrase, meaning)))
        for phrase, meaning in zip(phrases, meanings, strict=True)
    ]


def subject_names(own: Sample, around: Sample, meanings: Floats, above: Set[Identity]) -> list[Name]:
    """A subject covers the pages that are nearest to it, and a field those of its subjects.

    A field is no name below one of its subjects: `above` has the names in the ancestors' labels.
    """
    narrowed = {
        name for name, subjects in FIELDS.items() if (above - {identity(name)}) & {*map(identity, subjects)}
    }
    starts = np.cumsum([0, *map(len, FIELDS.values())])[:-1]

    def cover(sample: Sample) -> Floats:
        closeness = meanings @ sample.meanings.T
        nearest = np.maximum(closeness.max(axis=0), NEAR)
        subjects = np.interp(closeness / nearest, (RIVAL, 1), (0, 1))
        fields = np.maximum.reduceat(subjects, starts)
        return np.vstack([SUBJECT_WORTH * subjects, FIELD_WORTH * fields]).astype(np.float32)

    return [
        Name(text, inside, _mean(outside))
        for text, inside, outside in zip([*SUBJECTS, *FIELDS], cover(own), cover(around), strict=True)
        if text not in narrowed
    ]


def choose(names: Sequence[Name], allowed: Callable[[str], bool]) -> str | None:
    """The name that covers most pages, with a second if the first leaves many of them out."""

    def worth(chosen: tuple[Name, ...]) -> float:
        covered = _mean(np.max([name.inside for name in chosen], axis=0))
        return covered * SECOND_WORTH ** (len(chosen) - 1) - CONTRAST * max(name.outside for name in chosen)

    best = sorted(names, key=lambda name: -worth((name,)))[: 2 * CANDIDATES]
    pairs = [(a, b) for a, b in combinations(best, 2) if identity(a.text).isdisjoint(identity(b.text))]
    for chosen in sorted([*((name,) for name in best), *pairs], key=worth, reverse=True):
        if allowed(label := JOINER.join(name.text for name in chosen)):
            # "iPhone" and "eBay" keep their spelling.
            return label[0].upper() + label[1:] if label.split()[0].islower() else label
    return None


def _mean(values: Floats) -> float:
    return float(values.sum()) / max(len(values), 1)
