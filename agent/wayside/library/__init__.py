"""What the person's pages are about: their vectors, the interest tree over them, and their likeness."""

from wayside.library.library import Library
from wayside.library.refits import Fit, refit
from wayside.library.related import Match

__all__ = ["Fit", "Library", "Match", "refit"]
