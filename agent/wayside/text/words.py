"""Text to words, and words to stems, in any script and without telling the language."""

import re
import unicodedata
from functools import lru_cache
from importlib.resources import files
from zlib import crc32

import Stemmer
from icu4py.breakers import WordBreaker

MAX_WORD = 30
# A word gets its script's stemmer, so that it has one stem in a title and in a text. The English one
# also takes the plural off most words of the other languages in Latin letters.
STEMMERS = {
    script: Stemmer.Stemmer(language, 0)
    for script, language in {
        "LATIN": "english",
        "CYRILLIC": "russian",
        "GREEK": "greek",
        "ARABIC": "arabic",
        "DEVANAGARI": "hindi",
        "TAMIL": "tamil",
        "ARMENIAN": "armenian",
    }.items()
}
FUNCTION_WORDS = frozenset(
    word
    for line in files("wayside.text").joinpath("function_words.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
    for word in unicodedata.normalize("NFKC", line).casefold().split()
)
_ADDRESS = re.compile(r"https?://\S+|\b[\w.+-]{1,64}@[\w.-]+")
_CLITIC = re.compile(r"(?i)^(?:[cdjlmnst]|qu|jusqu|lorsqu|dell|all|nell|un)'|'s$")
_SIGNED_NAME = re.compile(r"\b([CFcf])(\+\+|#)")
_SIGNS = {"++": "ǂǂ", "#": "ǂ"}  # a letter in place of the signs, so that C++ and C# stay whole
_KOREAN_PARTICLE = re.compile(r"(?<=..)(?:에서는|에서|으로|에게|까지|부터|[은는이가을를의에와과로도])$")
_KANA_ENDING = re.compile(r"[ぁ-ゖ]{1,2}")


def words(text: str) -> list[str]:
    """The words as written, and the punctuation between them.

    >>> words("L'économie du C++, 東京の天気")
    ["L'économie", 'du', 'C++', ',', '東京', 'の', '天気']
    """
    text = _ADDRESS.sub(" . ", unicodedata.normalize("NFKC", text)).replace("’", "'").replace("\n", " ¶ ")
    text = _SIGNED_NAME.sub(lambda match: match[1] + _SIGNS[match[2]], text)
    found = [word for word in WordBreaker(text, "en") if not word.isspace()]
    return [word.replace("ǂǂ", "++").replace("ǂ", "#") for word in found] if "ǂ" in text else found


def bare(word: str) -> str:
    """The word without an elided article or a possessive."""
    return _CLITIC.sub("", word).strip("_")


def stem(word: str) -> str:
    """The word without case, accents or ending, or "" if it carries no subject.

    >>> [stem(word) for word in ["Baking", "cafés", "the", "2026", "книгами"]]
    ['bake', 'cafe', '', '', 'книг']
    """
    word = bare(word).casefold()
    if not word or word in FUNCTION_WORDS or len(word) > MAX_WORD or _KANA_ENDING.fullmatch(word):
        return ""
    letters = [c for c in word if c.isalpha()]
    if not letters or 2 * sum(c.isdigit() for c in word) > len(word) + 1:
        return ""
    script = unicodedata.name(letters[0], "").partition(" ")[0]
    if len(word) == 1 and script not in ("CJK", "HANGUL"):
        return ""
    if script == "HANGUL":
        return _KOREAN_PARTICLE.sub("", word)
    if script == "LATIN" and not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    return str(STEMMERS[script].stemWord(word)) if script in STEMMERS else word


@lru_cache(maxsize=20_000)
def term(word: str) -> int:
    """The word's stem as a 32-bit number, or 0 if it has none."""
    return crc32(stem(word).encode())
