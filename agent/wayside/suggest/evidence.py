"""The shape of one source of evidence for the `next` lane."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from wayside.arrays import Floats, Ints
from wayside.suggest.candidates import Columns, Reason


@dataclass(frozen=True)
class Evidence:
    """Pages are numbered as in the past. A reason takes such a number."""

    sources: list[tuple[Floats, int]]
    """A score for every page, and how many of the best become candidates."""
    columns: Callable[[Ints], Columns]
    """The features of the candidates."""
    reasons: Mapping[str, Reason]
    pairs: Callable[[Ints], Ints] | None = field(default=None)
