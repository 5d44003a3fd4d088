"""Telling pages on subjects that people keep to themselves."""

from collections.abc import Sequence

from wayside.text.words import term

SENSITIVE = frozenset(map(term, ["cancer", "diabetes", "symptoms", "debt", "bankruptcy", "gay", "hiv"]))


def is_sensitive(title: Sequence[str], text: Sequence[str] = ()) -> bool:
    return any(term(w) in SENSITIVE for w in title) or sum(term(w) in SENSITIVE for w in text) > 3
