"""The words and short phrases of a page that could name an interest."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wayside.text.words import bare, term

TITLE_PHRASES, TEXT_PHRASES = 24, 32
LINKS = frozenset(["of", "de", "du", "des", "del", "di", "da", "do", "der", "の", "-"])
_GAP = re.compile(r" ?(-) ?|(?<=[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff]) (?=[^\x00-\u0dff])")

Key = tuple[int, ...]


class Phrases(NamedTuple):
    """Each phrase is its words as written, with a space between them."""

    title: Sequence[str]
    text: Sequence[str]


def key_phrases(title: Sequence[str], text: Sequence[str]) -> Phrases:
    """All of a title's phrases and the most repeated of a text's.

    >>> key_phrases(["Loaves", "of", "rye"], ["Rye", "flour", ",", "dark", "rye", "flour"])
    Phrases(title=['Loaves', 'Loaves of rye', 'rye'], text=['rye', 'rye flour', 'flour', 'dark'])
    """
    counts: Counter[Key] = Counter()
    spellings: dict[Key, str] = {}
    for identity, phrase in _phrases(text):
        counts[identity] += 1
        # A capital may only mark the start of a sentence, so a name is what is never written without.
        if identity not in spellings or (phrase.islower() and not spellings[identity].islower()):
            spellings[identity] = phrase
    repeated = [identity for identity, count in counts.most_common() if count > 1 or len(identity) == 1]
    return Phrases(
        list(dict(_phrases(title)).values())[:TITLE_PHRASES],
        [spellings[identity] for identity in repeated[:TEXT_PHRASES]],
    )


def _phrases(words: Sequence[str]) -> Iterator[tuple[Key, str]]:
    terms = [*map(term, words), 0, 0]
    for i, word in enumerate(words):
        if terms[i]:
            first = bare(word) if "'" in word else word
            yield (terms[i],), first
            last = i + 1 if terms[i + 1] else i + 2
            if terms[last] not in (0, terms[i]) and (last == i + 1 or words[i + 1] in LINKS):
                start = word if word.endswith("'s") else first
                yield (terms[i], terms[last]), " ".join([start, *words[i + 1 : last + 1]])


def key(phrase: str) -> Key:
    """What all spellings of a phrase share: the terms of its first and last word."""
    first, *rest = phrase.split(" ")
    return (term(first), term(rest[-1])) if rest else (term(first),)


def written(phrase: str) -> str:
    """The phrase as a reader expects it.

    >>> written("東京 の 天気"), written("X - ray")
    ('東京の天気', 'X-ray')
    """
    return _GAP.sub(lambda gap: gap[1] or "", phrase)
