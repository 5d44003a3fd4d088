"""The interest tree as its owner meets it: paths, labels, privacy and edits."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayside.errors import WaysideError
from wayside.learn.interests import growth, labels, repairs
from wayside.learn.interests.tree import NOWHERE, ROOT, Node, Tree
from wayside.library.outline import outline
from wayside.store import contents, interests
from wayside.store.content_fit import Fitted
from wayside.store.database import Database
from wayside.text.vectors import Floats, Ids, Vectors

ROOT_LABEL = "Interests"
MAX_NAME = 80
PRIVATE_SHARE = 0.4  # of an interest's pages that are on a sensitive subject
LABEL_SAMPLE = 60  # pages
RELABEL_GROWTH = 1.5


class Interests:
    def __init__(self, db: Database, fitted: Fitted, vectors: Vectors) -> None:
        self._db = db
        self._fitted = fitted
        self._tree = Tree(vectors)
        self._sensitive: set[int] = set()
        self._sensitive_counts: Counter[int] | None = None
        interests.load(db, self._tree)

    @property
    def leaves(self) -> NDArray[np.int32]:
        """By page id, the interest that directly holds the page, or -1."""
        return self._tree.leaves

    def path(self, node: int) -> tuple[int, ...]:
        """The interest's ancestors below the root, top first, and then itself."""
        return self._tree.path(int(node))

    def pages_under(self, node: int) -> Ids:
        under = np.zeros(self._tree.next_id + 1, bool)  # the spare last place answers for -1
        if node in self._tree.nodes:
            under[[below.id for below in self._tree.subtree(node)]] = True
        return np.flatnonzero(under[self.leaves])

    def classify(self, vectors: Floats) -> NDArray[np.int32]:
        """The interest that each vector would fall in, or -1."""
        nodes = (growth.classify(self._tree, vector) for vector in vectors)
        return np.array([NOWHERE if node == ROOT else node for node in nodes], np.int32)

    def is_muted(self, node: int) -> bool:
        return any(self._tree.nodes[above].muted for above in self.path(node))

    def is_private(self, node: int) -> bool:
        if (said := self._said_private(node)) is not None:
            return said
        if self._sensitive_counts is None:
            holders = map(self._tree.holder, self._sensitive)
            self._sensitive_counts = Counter(above for holder in holders for above in self.path(holder))
        counts, nodes = self._sensitive_counts, self._tree.nodes
        return any(counts[above] >= max(1, PRIVATE_SHARE * nodes[above].size) for above in self.path(node))

    def muted_pages(self, pages: Ids) -> NDArray[np.bool_]:
        return self._by_interest(pages, self.is_muted)

    def private_pages(self, pages: Ids) -> NDArray[np.bool_]:
        """In a private interest, or on a sensitive subject and in none that the owner called not private."""
        private = self._by_interest(pages, self.is_private)
        sensitive = np.array([page in self._sensitive for page in np.asarray(pages).tolist()], bool)
        flagged = np.asarray(pages)[sensitive]
        private[sensitive] |= self._by_interest(flagged, lambda node: self._said_private(node) is None)
        return private

    def label(self, node: int) -> str:
        for above in self.path(node):
            self._label_children(self._tree.nodes[above].parent)
        self._save()
        return self._shown(self._tree.nodes[node]) if node in self._tree.nodes else ""

    def outline(self, now: float) -> dict[str, Any]:
        """The whole tree, as `wayside interests --json` prints it."""
        for node in self._tree.subtree(ROOT):
            self._label_children(node.id)
        self._save()

        def describe(node: Node) -> dict[str, Any]:
            private, muted = self.is_private(node.id), self.is_muted(node.id)
            return {"label": self._shown(node), "terms": [], "private": private, "muted": muted}

        return outline(self._db, self._tree, now, describe)

    def rename(self, node: int, label: str) -> None:
        name = " ".join(label.split())
        if not 0 < len(name) <= MAX_NAME:
            raise WaysideError(f"A name has 1 to {MAX_NAME} characters.")
        self._edit(node).name = name
        self._save()

    def mute(self, node: int, on: bool) -> None:
        self._edit(node).muted = on
        self._save()

    def set_private(self, node: int, on: bool) -> None:
        self._edit(node).private = on
        self._save()

    def merge(self, node: int, into: int) -> None:
        if node in self.path(into):
            raise WaysideError("An interest cannot be merged into itself or into a part of itself.")
        self._edit(into)
        self._edit(node)
        self._tree.dissolve(node, into)
        repairs.regroup(self._tree, into)
        self._save()

    def move(self, page: int, node: int) -> None:
        if not contents.source(self._db, page):
            raise WaysideError(f"There is no page {page}.")
        self._tree.put(page, self._edit(node).id)
        self._save()

    def _edit(self, node: int) -> Node:
        if not self.path(node):
            raise WaysideError(f"There is no interest {node}.")
        self._tree.nodes[node].edited = True
        self._tree.changed_nodes.add(node)
        return self._tree.nodes[node]

    def _save(self) -> None:
        if self._tree.changed_nodes or self._tree.moved_pages:
            self._sensitive_counts = None
            with self._db:
                interests.save(self._db, self._tree)

    def _said_private(self, node: int) -> bool | None:
        marks = (self._tree.nodes[above].private for above in reversed(self.path(node)))
        return next((bool(mark) for mark in marks if mark is not None), None)

    def _by_interest(self, pages: Ids, test: Callable[[int], bool]) -> NDArray[np.bool_]:
        ids = np.asarray(pages, np.intp)
        known = (ids >= 0) & (ids < len(self.leaves))
        leaves = np.full(len(ids), NOWHERE)
        leaves[known] = self.leaves[ids[known]]
        nodes, places = np.unique(leaves, return_inverse=True)
        return np.array([test(node) for node in nodes.tolist()], bool)[places]

    def _shown(self, node: Node) -> str:
        return ROOT_LABEL if node.id == ROOT else node.name or node.label

    def _label_children(self, parent: int) -> None:
        tree = self._tree
        children = sorted((tree.nodes[c] for c in tree.nodes[parent].children), key=lambda n: (-n.size, n.id))
        taken = {self._shown(n).casefold() for n in tree.lineage(parent)}
        taken |= {n.name.casefold() for n in children if n.name}
        for node in children:
            fresh = node.labelled / RELABEL_GROWTH <= node.size <= node.labelled * RELABEL_GROWTH
            if not node.name and (not fresh or node.label.casefold() in taken):
                own = tree.members(node.id)
                rest = np.setdiff1d(tree.members(parent), own)
                usage, around = (
                    labels.Usage.of(contents.phrases(self._db, p[:: 1 + len(p) // LABEL_SAMPLE]))
                    for p in (own, rest)
                )
                ranked = labels.describe(
                    usage, around, self._fitted.space.vocabulary, self._fitted.collocations
                )
                node.label, node.labelled = labels.choose(usage, ranked, taken), node.size
                tree.changed_nodes.add(node.id)
            taken.add(self._shown(node).casefold())
