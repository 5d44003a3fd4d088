"""The passage of a page that shows why it was found."""

import re
from collections.abc import Sequence
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from wayside.search.query import Term
from wayside.text.folding import UNSPACED, bare
from wayside.text.words import stem

LENGTH, LEAD = 220, 50  # characters in all, and before the first match
MAX_MATCHES = 12  # of each term, among which the best passage is sought
GONE = "\0"  # stands where folding took a character away, so that positions stay

_FOREIGN = re.compile(r"[^\x00-\x7f]")
_SPACED_LETTER = re.compile(rf"[^\W_{UNSPACED}]")
_PARTS = re.compile(rf"[{UNSPACED}]|[^\s!-*,-/:-@\[-`{{-~{UNSPACED}]+#?")


class Passage(NamedTuple):
    text: str
    marks: list[tuple[int, int]]
    """Where each match starts and ends, in code points."""


class Marker:
    """
    >>> Marker([Term("creme"), Term("baking")]).whole("Crème brûlée, baked")
    Passage(text='Crème brûlée, baked', marks=[(0, 5), (14, 19)])
    """

    def __init__(self, terms: Sequence[Term]) -> None:
        self._patterns = [pattern for term in terms if (pattern := _pattern(term))]

    def whole(self, text: str) -> Passage:
        marks: list[tuple[int, int]] = []
        for start, end, _ in self._matches(text):
            if marks and start <= marks[-1][1]:
                start, end = marks[-1][0], max(end, marks.pop()[1])
            marks.append((start, end))
        return Passage(text, marks)

    def best(self, text: str) -> Passage:
        """The stretch with the most different terms, or else the beginning."""
        matches = self._matches(text)

        def variety(start: int) -> int:
            return len({term for at, end, term in matches if start <= at and end <= start + LENGTH - LEAD})

        first = max((start for start, _, _ in matches), key=variety, default=0)
        start = max(first - LEAD, 0)
        start = max(text.find(" ", start, first) + 1, start) if start else 0
        end = start + LENGTH
        end = max(text.rfind(" ", end - LEAD // 2, end), end - LEAD // 2) if end < len(text) else end
        return self.whole("…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text)))

    def _matches(self, text: str) -> list[tuple[int, int, int]]:
        plain, found = _aligned(text), []
        for term, pattern in enumerate(self._patterns):
            room = MAX_MATCHES
            for match in pattern.finditer(plain):
                start = match.start()
                # Checked here, since a pattern that begins with plain letters is far quicker to seek.
                if not (
                    start and _SPACED_LETTER.match(plain, start - 1) and _SPACED_LETTER.match(plain, start)
                ):
                    found.append((start, match.end(), term))
                    if not (room := room - 1):
                        break
        return sorted(found)


def _pattern(term: Term) -> re.Pattern[str] | None:
    parts = _PARTS.findall(_aligned(term.text).replace(GONE, ""))
    if not parts:
        return None
    ending = f"{GONE}*"
    if _SPACED_LETTER.match(parts[-1][-1]):
        root = term.root or commonprefix([parts[-1], stem(parts[-1])])  # noqa: RUF071 - no paths
        # The index stems, so other endings of the word match too.
        parts[-1], more = (root, 5) if len(root) > 2 and parts[-1].startswith(root) else (parts[-1], 0)
        ending = rf"(?:{GONE}*\w){{0,{more}}}{GONE}*+(?!{_SPACED_LETTER.pattern})"
    spelled = (re.escape(part) if part.isascii() else f"{GONE}*".join(map(re.escape, part)) for part in parts)
    return re.compile(r"[\W_]{0,4}".join(spelled) + ending)


def _aligned(text: str) -> str:
    """The text without case and accents, character for character."""
    return (text if text.isascii() else _FOREIGN.sub(lambda match: _one(match[0]), text)).lower()


@cache
def _one(character: str) -> str:
    return bare(character)[:1] or GONE
