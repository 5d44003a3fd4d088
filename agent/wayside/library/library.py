"""The one way in to what pages are about."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wayside.learn.interests import growth
from wayside.learn.interests.tree import NOWHERE, ROOT
from wayside.library import reading, related
from wayside.library.interests import Interests
from wayside.library.phrasebook import Phrasebook
from wayside.library.refits import Fit
from wayside.store import content_fit, contents
from wayside.store.content_fit import Fitted
from wayside.store.database import Database
from wayside.text.boilerplate import REPEATS
from wayside.text.embeddings import Embedder
from wayside.text.fingerprints import Fingerprints, alike
from wayside.text.space import Features, Space
from wayside.text.vectors import Floats, Ids, Vectors, quantize

FIRST_REFIT = 12  # changed pages
REFIT_GROWTH, SETTLE_GROWTH = 0.25, 0.02


class Library(Interests):
    """Mirrors its tables in memory: after a transaction is rolled back, make a new one."""

    def __init__(self, db: Database) -> None:
        self._vectors = Vectors()
        self._fingerprints = Fingerprints()
        self._rereading: list[int] = []
        for pages, codes in contents.vectors(db):
            self._vectors.put(pages, codes)
        fitted = content_fit.load(db)
        super().__init__(db, fitted or Fitted(Space.unfitted()), self._vectors)
        self._stamp = contents.latest_stamp(db)
        for page, traits in contents.all_traits(db):
            self._note(page, traits)

    def use(self, embedder: Embedder) -> None:
        self._phrases = Phrasebook(embedder)

    def behind(self) -> int:
        """How many pages wait to be read again: for a rebuild, or for an embedding from the model in use."""
        embedder = self._phrases.embedder
        return len(self._rereading) + (contents.count_unembedded(self._db, embedder.name) if embedder else 0)

    def catch_up(self, limit: int) -> None:
        embedder = self._phrases.embedder
        pages, self._rereading = self._rereading[:limit], self._rereading[limit:]
        for page in pages or (contents.unembedded(self._db, embedder.name, limit) if embedder else ()):
            self._learn(page, again=True)
        self._save()

    def learn(self, page: int) -> None:
        """Represent and place a page that is new, or whose title or text has changed."""
        others = self._learn(page)
        # A site's first pages were read before anything could show what it repeats.
        if REPEATS <= len(others) < contents.OLDEST + contents.NEWEST:
            for other in others:
                self._learn(other)
        self._save()

    def remove(self, page: int) -> None:
        """Unlearn a page that is about to be deleted."""
        self._unlabel(self._tree.holder(page))
        copies = self._withdraw(page)
        contents.delete(self._db, page)
        for copy in copies:
            self._learn(copy, again=True)
        self._save()

    def vectors(self, pages: Ids) -> Floats:
        return self._vectors[pages]

    def phrase_vectors(self, texts: Sequence[str]) -> Floats:
        return self._phrases.vectors(self._fitted.space, texts)

    def phrase_meanings(self, texts: Sequence[str]) -> Floats:
        """Unit rows for comparing phrases with each other, which the bare embedding does best."""
        return self._phrases.meanings(texts) if self._phrases.embedder else self.phrase_vectors(texts)

    def phrase_familiarity(self, texts: Sequence[str]) -> Floats:
        return self._phrases.familiarity(self._fitted.space, texts)

    def is_sensitive(self, text: str) -> bool:
        return self._phrases.is_sensitive(text)

    def related(self, page: int, allowed: NDArray[np.bool_], count: int) -> list[related.Match]:
        return related.related(self._db, self._fitted.space, self._vectors, page, allowed, count)

    def shared_words(self, a: int, b: int) -> list[str]:
        return related.shared_words(self._db, self._fitted.space, a, b)

    def near_duplicate(self, a: int, b: int) -> bool:
        one, other = contents.traits(self._db, int(a)), contents.traits(self._db, int(b))
        return bool(
            one and other and one.has_text and other.has_text and alike(one.fingerprint, other.fingerprint)
        )

    def refit_due(self) -> bool:
        return self._stamp - self._fitted.stamp >= max(FIRST_REFIT, REFIT_GROWTH * self._fitted.pages)

    def settle_due(self) -> bool:
        return (
            self._stamp >= FIRST_REFIT
            and self._stamp - self._fitted.stamp > SETTLE_GROWTH * self._fitted.pages
        )

    def adopt(self, fit: Fit) -> None:
        self._fitted = fit.fitted
        content_fit.save(self._db, fit.fitted)
        kept = np.isin(fit.pages, contents.pages(self._db))
        pages = np.array(fit.pages, np.intp)[kept]
        self._vectors.put(pages, fit.vectors[kept])
        contents.save_vectors(self._db, pages, fit.vectors[kept])
        for _, page, _, features in list(contents.features_since(self._db, fit.fitted.stamp)):
            self._represent(page, features)
        growth.review_top(self._tree)
        self._save()

    def rebuild(self) -> None:
        """Have every page read and placed again, by `catch_up`. Edited interests keep their pages."""
        self._rereading = contents.worded_pages(self._db)
        for node in self._tree.nodes.values():
            node.labelled = 0

    def _learn(self, page: int, again: bool = False) -> list[int]:
        source = contents.source(self._db, page)
        known = contents.traits(self._db, page)
        if not source or not (known or reading.says_anything(source)):
            return []
        others = contents.site_sample(self._db, source.site, page)
        wording = reading.subject_wording(source, list(others.values()))
        if known and known.digest == reading.digest(wording) and not again:
            return []
        content = reading.read(source, wording, self._phrases.embedder)
        keeper = growth.keeper(self._tree, page)
        copies = self._withdraw(page)
        traits = content.traits
        worded = len(content.features.terms) > 0
        if worded and keeper == ROOT and not traits.front:
            traits = traits._replace(
                original=next(map(int, self._fingerprints.like(traits.fingerprint)), None)
            )
        contents.save(self._db, page, replace(content, traits=traits))
        self._stamp += 1
        self._represent(page, content.features)
        if keeper != ROOT or (worded and traits.original is None and not traits.front):
            growth.place(self._tree, page, keeper)
        self._note(page, traits)
        for copy in copies:
            self._learn(copy, again=True)
        return [] if known else list(others)

    def _note(self, page: int, traits: contents.Traits) -> None:
        self._tree.mark(page, bool(traits.sensitive))
        if traits.original is not None:
            self._tree.follow(page, traits.original)
        elif self._tree.holder(page) != NOWHERE:
            self._fingerprints.put(page, traits.fingerprint)

    def _withdraw(self, page: int) -> list[int]:
        if (traits := contents.traits(self._db, page)) and traits.original is not None:
            self._tree.unfollow(page, traits.original)
        growth.withdraw(self._tree, page)
        self._vectors.drop(page)
        self._fingerprints.drop(page)
        self._tree.mark(page, False)
        return self._tree.followers.pop(page, [])

    def _represent(self, page: int, features: Features) -> None:
        codes = quantize(self._fitted.space.vector(features))[None]
        self._vectors.put([page], codes)
        contents.save_vectors(self._db, [page], codes)
