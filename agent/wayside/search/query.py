"""What a person types into a search box. Every text is a valid query."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import islice
from math import inf

from wayside.capture import privacy
from wayside.errors import WaysideError
from wayside.text.folding import UNSPACED, fold
from wayside.text.words import FUNCTION_WORDS, stem, words

MAX_LENGTH, MAX_TERMS = 1000, 32  # what comes after is left out
SHORTEST_STEM = 4
PLACES, AROUND = 8, 40  # where a text is divided into words, and how many signs to either side

_PIECE = re.compile(r'(?:(site|interest|before|after):)?(?:"([^"]*)"?|([^\s"]+))', re.IGNORECASE)
_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」＂", '"'))
_UNSEEN = re.compile(r"[\x00-\x1f\ud800-\udfff]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")


@dataclass(frozen=True)
class Term:
    text: str
    quoted: bool = False

    @property
    def is_unspaced(self) -> bool:
        return bool(_UNSPACED.search(self.text))

    def is_word_of(self, text: str) -> bool:
        """Whether it stands there as a word, and not only inside others or across two.

        >>> Term("京都").is_word_of("京都の寺"), Term("京都").is_word_of("東京都の寺")
        (True, False)
        """
        places = islice(re.finditer(re.escape(self.text), text), PLACES)
        return any(self.text in words(text[max(at.start() - AROUND, 0) : at.end() + AROUND]) for at in places)

    @property
    def root(self) -> str:
        """How other forms of the word begin, in a script for which the index has no stemmer."""
        folded = fold(self.text)
        root = "" if self.quoted or folded.isascii() or " " in folded else fold(stem(self.text))
        return root if len(root) >= SHORTEST_STEM else ""

    @property
    def expression(self) -> str:
        """In FTS5's syntax, where nothing inside quotes has a meaning."""
        phrase = '"' + fold(self.text).replace('"', " ") + '"'
        return f'({phrase} OR "{self.root}" *)' if self.root else phrase


@dataclass
class Query:
    terms: list[Term] = field(default_factory=list)
    sites: list[str] = field(default_factory=list)
    interests: list[str] = field(default_factory=list)
    after: float = 0
    before: float = inf

    @property
    def text(self) -> str:
        return " ".join(term.text for term in self.terms)

    @property
    def is_exact(self) -> bool:
        return any(term.quoted for term in self.terms)

    @property
    def telling(self) -> list[Term]:
        """The terms without "the" and its like, unless nothing else is left."""
        return [t for t in self.terms if t.quoted or t.text.casefold() not in FUNCTION_WORDS] or self.terms

    @property
    def parts(self) -> list[Term]:
        """The telling terms, with a run in a script without spaces cut into its words."""
        return [
            part
            for term in self.telling
            for part in (
                [Term(word) for word in words(term.text) if stem(word)]
                if term.is_unspaced and not term.quoted
                else [term]
            )
        ][:MAX_TERMS]


def parse(typed: str) -> Query:
    """A filter whose value makes no sense is searched for as it stands.

    >>> query = parse('rye "slow proof" site:www.crumb.example after:then')
    >>> [term.text for term in query.terms], query.sites
    (['rye', 'slow proof', 'after:then'], ['crumb.example'])
    """
    query = Query()
    for piece in _PIECE.finditer(_UNSEEN.sub(" ", typed[:MAX_LENGTH]).translate(_QUOTES)):
        name, quoted, value = (piece[1] or "").lower(), piece[2] is not None, piece[2] or piece[3] or ""
        if not (name and value and _filter(query, name, value)):
            text = piece[0] if name else value
            if any(map(str.isalnum, text)) and len(query.terms) < MAX_TERMS:
                query.terms.append(Term(text, quoted))
    return query


def _filter(query: Query, name: str, value: str) -> bool:
    try:
        if name == "site":
            query.sites.append(privacy.pattern(value))
        elif name == "interest":
            query.interests.append(value)
        else:
            setattr(query, name, _midnight(value))
    except (WaysideError, ValueError, OverflowError, OSError):
        return False
    return True


def _midnight(day: str) -> float:
    """The local time at which a year, a month or a day begins."""
    if day.lower() in ("today", "yesterday"):
        found = datetime.now().astimezone().date() - timedelta(day.lower() == "yesterday")
    elif match := _DAY.fullmatch(day):
        found = date(*map(int, match.groups("1")))
    else:
        raise ValueError(day)
    return datetime.combine(found, time()).timestamp()
