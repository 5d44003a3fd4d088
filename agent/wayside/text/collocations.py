"""Finding the pairs of words that belong together. Heavy: only a refit imports this."""

from collections.abc import Iterable

from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures

from wayside.text.phrases import LINKS, Key
from wayside.text.words import term, words

MAX_COLLOCATIONS = 10_000
MIN_COUNT = 3
SIGNIFICANT = 10.83  # the likelihood ratio that chance passes once in a thousand


def collocations(texts: Iterable[str]) -> list[Key]:
    """Pairs of terms that follow each other more often than chance allows, surest first."""
    finder = BigramCollocationFinder.from_words(
        term(word) for text in texts for word in (*words(text), ".") if word not in LINKS
    )
    finder.apply_freq_filter(MIN_COUNT)
    finder.apply_ngram_filter(lambda a, b: not a or not b or a == b)
    scored = finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)
    return [pair for pair, ratio in scored[:MAX_COLLOCATIONS] if ratio >= SIGNIFICANT]
