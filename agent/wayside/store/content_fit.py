"""The stored result of the last refit of the content space."""

import io
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile

import numpy as np

from wayside.store.database import Database
from wayside.text.phrases import Key
from wayside.text.space import Space
from wayside.text.terms import Vocabulary


@dataclass(frozen=True)
class Fitted:
    space: Space
    collocations: frozenset[Key] = frozenset()
    stamp: int = 0  # of the latest change to a page that the fit saw
    pages: int = 0


def save(db: Database, fitted: Fitted) -> None:
    arrays: dict[str, Any] = vars(fitted.space) | vars(fitted.space.vocabulary)
    del arrays["vocabulary"]
    file = io.BytesIO()
    np.savez(file, collocations=np.array(sorted(fitted.collocations), np.uint32), **arrays)
    db.execute("DELETE FROM content_fit")
    db.execute("INSERT INTO content_fit VALUES (?, ?, ?)", (fitted.stamp, fitted.pages, file.getvalue()))


def load(db: Database) -> Fitted | None:
    """The fit, or None if it is damaged. Before the first refit, the space that needs none."""
    row = db.execute("SELECT stamp, pages, arrays FROM content_fit").fetchone()
    if not row:
        return Fitted(Space.unfitted())
    try:
        with np.load(io.BytesIO(row[2])) as file:  # the archive's checksums show any damage
            arrays = {name: array if array.ndim else array.item() for name, array in file.items()}
        pairs = frozenset(map(tuple, arrays.pop("collocations").tolist()))
        vocabulary = Vocabulary(arrays.pop("terms"), arrays.pop("frequencies"), arrays.pop("pages"))
        return Fitted(Space(vocabulary, **arrays), pairs, row[0], row[1])
    except (BadZipFile, EOFError, KeyError, OSError, TypeError, ValueError):
        return None
