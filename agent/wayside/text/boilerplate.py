"""Taking out what a site says on every page, and what stands in front of a page."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from wayside.text.words import term, words

REPEATS = 2  # a piece is the site's when this many of its other pages have it,
REPEATED_SHARE = 1 / 3  # and this share of those that are looked at
SAME_PAGE = 0.9
MIN_EDGE = 25  # characters; texts begin and end alike for a few words by chance
# A notice is a short passage with several of these words, which say nothing of the page behind it.
NOTICE_LENGTH, NOTICE_WORDS = 1500, 3
_NOTICE_CUE = re.compile(r"cookie|куки|javascript|captcha|robot|human|browser|ad.?block")
_NOTICE_WORD = re.compile(
    r"consent|accept|agree|reject|privacy|partners|personali[sz]|preferences|your experience|we use|site uses"
    r"|enable|disable|verif|checking your|to continue|unusual traffic|are you a|you are (?:not )?(?:a )?[hr]"
    r"|confidentialité|refuser|partenaires|nous utilisons|zustimm|akzeptier|ablehn|datenschutz|einwillig"
    r"|wir verwenden|acept|rechaz|privacidad|utilizamos|aceit|accett|rifiut|utilizziamo|toestemming"
    r"|соглас|принять|конфиденциальн|мы используем|同意|プライバシー|使用|隐私|接受|동의|개인정보|사용"
)
_TITLE_BREAK = re.compile(r"(\s+[-–—·•»«/:>~]+\s+|\s*[|｜]\s*|:\s+|(?<=[^\x00-\u2e7f])[_-])")
_TEXT_BREAK = re.compile(r"(\n\s*|[.!?|] +|[。！？])")
_UNREAD_COUNT = re.compile(r"^\(\d+\+?\)\s*")


class Wording(NamedTuple):
    title: str
    text: str


def own_wording(page: Wording, others: Sequence[Wording]) -> Wording:
    """The page without what it shares with other pages of its site.

    >>> others = [Wording(f"{dish} | Ann's Kitchen", f"Menu\\nOn {dish}.") for dish in ("Soup", "Pie")]
    >>> own_wording(Wording("Rye bread | Ann's Kitchen", "Menu\\nKnead well."), others)
    Wording(title='Rye bread', text='Knead well.')
    """
    pieces = _pieces(page.text, _TEXT_BREAK)
    others = [other for other in others if other.title != page.title or not _has_most(other.text, pieces)]
    title = _own_title(page.title, [other.title for other in others])
    if _is_notice(f"{page.title} {page.text}") and _is_notice(page.text):
        return Wording("" if _NOTICE_WORD.search(title.lower()) else title, "")
    texts = [other.text for other in others if other.text]
    text = _without_edges(_unrepeated(page.text, texts, _TEXT_BREAK), page.text, texts)
    return Wording(title, "\n".join(line for line in text.split("\n") if not _is_notice(line)).strip())


def _pieces(text: str, breaks: re.Pattern[str]) -> set[str]:
    return set(breaks.split(text)[::2])


def _has_most(text: str, pieces: set[str]) -> bool:
    shared = pieces & _pieces(text, _TEXT_BREAK)
    return sum(map(len, shared)) >= SAME_PAGE * sum(map(len, pieces))


def _quorum(others: Sequence[str]) -> int:
    return max(REPEATS, round(REPEATED_SHARE * len(others)))


def _unrepeated(text: str, others: Sequence[str], breaks: re.Pattern[str]) -> str:
    parts = [*breaks.split(text), ""]
    own = set(parts[::2])
    seen = Counter(piece for other in others for piece in own & _pieces(other, breaks))
    quorum = _quorum(others)
    kept = [pair for pair in zip(parts[::2], parts[1::2], strict=True) if seen[pair[0]] < quorum]
    return "".join(piece + gap for piece, gap in kept)


def _own_title(title: str, others: Sequence[str]) -> str:
    title, *others = (_UNREAD_COUNT.sub("", text) for text in (title, *others))
    own = _unrepeated(title, others, _TITLE_BREAK).strip(" -–—·•»«/:>~|｜_")
    first = _TITLE_BREAK.split(title)[0]
    # What leads "Rye bread - page 2" is repeated too, but it is the subject.
    if not own.startswith(first) and len({term(word) for word in words(own)} - {0, term("page")}) == 0:
        return first
    return own


def _without_edges(text: str, whole: str, others: Sequence[str]) -> str:
    """Cut a menu or footer that runs into the text with no break between them."""
    if len(others) < REPEATS:
        return text
    for step in (1, -1):
        starts = sorted((_common_start(whole[::step], other[::step]) for other in others), key=len)
        edge = _TEXT_BREAK.split(starts[-_quorum(others)][::step])[-1 if step == 1 else 0]
        if len(edge) >= MIN_EDGE:
            text = text.replace(edge[: edge.rfind(" ") + 1] or edge if step == 1 else edge, " ", 1)
    return text


def _common_start(a: str, b: str) -> str:
    return "".join(pair[0] for pair in takewhile(lambda pair: pair[0] == pair[1], zip(a, b, strict=False)))


def _is_notice(text: str) -> bool:
    if len(text) > NOTICE_LENGTH or not _NOTICE_CUE.search(text := text.lower()):
        return False
    return len(set(_NOTICE_WORD.findall(text))) >= NOTICE_WORDS
