"""The heavy part of learning, which can run in another process while pages keep arriving."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from wayside.store import contents
from wayside.store.content_fit import Fitted
from wayside.store.database import Database
from wayside.text.space import Features, Space
from wayside.text.vectors import WIDTH, Codes, quantize

SAMPLE = 10_000  # pages that the space is fitted to
OPENINGS, OPENING_LENGTH = 2000, 1000  # pages, and characters of each, in which collocations are sought


@dataclass(frozen=True)
class Snapshot:
    stamp: int
    pages: dict[int, Features]
    sample: list[int]
    openings: list[str]


@dataclass(frozen=True)
class Fit:
    fitted: Fitted
    pages: list[int]
    vectors: Codes  # of every page, so that adopting has next to nothing to compute


def snapshot(db: Database) -> Snapshot:
    stamp, pages, typical = 0, {}, []
    # One statement sees one state of the database, whatever is written meanwhile.
    for stamp, page, is_typical, features in contents.features_since(db, 0):  # noqa: B007
        pages[page] = features
        if is_typical:
            typical.append(page)
    drawn = np.random.default_rng(0).permutation(sorted(typical))
    openings = contents.openings(db, drawn[:OPENINGS], OPENING_LENGTH)
    return Snapshot(stamp, pages, sorted(drawn[:SAMPLE].tolist()), openings)


def refit(snapshot: Snapshot) -> Fit:
    space, pairs = Space.unfitted(), []
    if sample := [snapshot.pages[page] for page in snapshot.sample]:
        from wayside.text.collocations import collocations
        from wayside.text.latent import fit_space

        models = Counter(page.embedding.model for page in sample if page.embedding)
        space = fit_space(sample, max(models, key=models.__getitem__, default=""))
        pairs = collocations(snapshot.openings)
    vectors = np.zeros((len(snapshot.pages), WIDTH), np.int8)
    for row, features in enumerate(snapshot.pages.values()):
        vectors[row] = quantize(space.vector(features))
    fitted = Fitted(space, frozenset(pairs), snapshot.stamp, len(snapshot.pages))
    return Fit(fitted, list(snapshot.pages), vectors)
