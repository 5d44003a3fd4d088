"""Text as the search index has it: without case or accents, and in pieces that any query can name.

An entry is deleted from the index by folding its text again, so a change here needs a migration.
"""

import re
import unicodedata

# Scripts that have no spaces, or hang particles on their words. Each sign is a token, and a word a phrase.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
PLUSES, SHARP = "ǂǂ", "ǂ"  # letters in place of the signs of C++ and C#

# Accents, Hebrew and Arabic vowel marks, and signs that are not seen.
_DROPPED = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\u200c\u200d]"
)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_FOREIGN_RUN = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # a leading set is sought faster than a repeat
_SIGNED = re.compile(r"\+\+(?<=[a-z]\+\+)|#(?<=\b[a-z]#)")
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "ħ": "h"})


def bare(text: str) -> str:
    """
    >>> bare("Crème BRÛLÉE in Łódź, Ёлка")
    'creme brulee in lodz, елка'
    """
    return (text if text.isascii() else _FOREIGN_RUN.sub(_bare_run, text)).lower()


def fold(text: str) -> str:
    """
    >>> fold("C++ in 東京").split()
    ['c', 'ǂǂ', 'in', '東', '京']
    """
    text = (text if text.isascii() else _FOREIGN_RUN.sub(_spaced_run, text)).lower()
    if "++" in text or "#" in text:
        text = _SIGNED.sub(lambda sign: f" {SHARP if sign[0] == '#' else PLUSES} ", text)
    return text


def _spaced_run(run: re.Match[str]) -> str:
    return _UNSPACED_RUN.sub(lambda signs: f" {' '.join(signs[0])} ", _bare_run(run))


def _bare_run(run: re.Match[str]) -> str:
    # A trade mark would come apart as two more letters of the name before it.
    parts = unicodedata.normalize("NFKD", run[0].replace("™", " ")).casefold()
    return unicodedata.normalize("NFC", _DROPPED.sub("", parts)).translate(_PLAIN)
