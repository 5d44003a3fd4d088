"""Placing a page when it arrives, at a cost that follows the depth of the tree."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter

import numpy as np

from wayside.learn.interests.repairs import prune, regroup
from wayside.learn.interests.tree import NOWHERE, ROOT, Node, Tree
from wayside.text.vectors import Floats

MIN_FIT = 0.05
BEAM = 3  # concepts that are followed at each level, since the broadest ones describe a page worst
CONCEPT_DISCOUNT = 0.8  # a page stays with a concept only if it fits it clearly better than any cluster
SECOND_LOOKS = 5  # old pages that are placed again for each new one
REVIEW_GROWTH = 0.25  # an interest is repaired when it has grown by this share, within bounds
MIN_REVIEW, MAX_REVIEW = 2, 200


def classify(tree: Tree, vector: Floats, start: int = ROOT, holder: int = NOWHERE) -> int:
    """Descend through the concepts' classifiers, and give the interest that the page fits best.

    If the page is in the tree, `holder` says where, so that it does not vote for its own place.
    """
    own = {node.id for node in tree.lineage(holder)}
    return _descend(tree, start, lambda children: _fits(children, vector, own).tolist())


def classify_all(tree: Tree, vectors: Floats) -> list[int]:
    """For pages that are not in the tree. An interest's fit to all of them is one product."""
    fits: dict[int, list[float]] = {}

    def look_up(row: int, children: list[Node]) -> list[float]:
        if new := [child for child in children if child.id not in fits]:
            fits.update(zip((child.id for child in new), (_centres(new) @ vectors.T).tolist(), strict=True))
        return [fits[child.id][row] for child in children]

    return [_descend(tree, ROOT, partial(look_up, row)) for row in range(len(vectors))]


def _descend(tree: Tree, start: int, fits: Callable[[list[Node]], list[float]]) -> int:
    beam, best, bar = [tree.nodes[start]], start, MIN_FIT
    while children := [tree.nodes[child] for node in beam for child in node.children]:
        ranked = sorted(zip(fits(children), children, strict=True), key=itemgetter(0), reverse=True)
        for fit, child in ranked:
            if (fit := fit * (CONCEPT_DISCOUNT if child.children else 1)) > bar:
                best, bar = child.id, fit
        beam = [child for _, child in ranked if child.children][:BEAM]
    return best


def _centres(nodes: list[Node]) -> Floats:
    totals = np.array([node.total for node in nodes])
    return np.asarray(totals / _scales(totals, [node.size for node in nodes])[:, None], np.float32)


def _fits(nodes: list[Node], vector: Floats, own: set[int]) -> Floats:
    totals = np.array([node.total - vector if node.id in own else node.total for node in nodes])
    return np.asarray(
        totals @ vector / _scales(totals, [node.size - (node.id in own) for node in nodes]), np.float32
    )


def _scales(totals: Floats, sizes: list[int]) -> Floats:
    """Between the mean cosine with the members, which favours tight interests, and that with their sum."""
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", totals, totals)), 1e-3)
    return np.asarray(np.sqrt(lengths * np.maximum(np.array(sizes, np.float32), 1)), np.float32)


def place(tree: Tree, page: int, within: int = ROOT) -> None:
    """Put a new page in the tree, repair what has grown enough, and look at a few old pages again."""
    tree.put(page, classify(tree, tree.vectors[page], within))
    for node in reversed(list(tree.lineage(tree.holder(page)))):
        node.unreviewed += 1
        tree.changed_nodes.add(node.id)
        due = node.unreviewed >= min(max(MIN_REVIEW, REVIEW_GROWTH * node.size), MAX_REVIEW)
        if due and node.id in tree.nodes:
            regroup(tree, node.id)
    for _ in range(SECOND_LOOKS):
        tree.cursor = (tree.cursor or len(tree.holders)) - 1
        reconsider(tree, tree.cursor)


def reconsider(tree: Tree, page: int) -> None:
    """Move a page to where it would be placed today."""
    holder = tree.holder(page)
    if holder != NOWHERE:
        tree.put(page, classify(tree, tree.vectors[page], keeper(tree, page), holder))
        prune(tree, holder)


def review_top(tree: Tree) -> None:
    """After the vectors have changed: repair the top two levels. Arrivals see to the rest."""
    tree.recount()
    regroup(tree, ROOT)
    for child in list(tree.nodes[ROOT].children):
        regroup(tree, child)


def keeper(tree: Tree, page: int) -> int:
    """The edited interest that the page may not leave, or else the root."""
    return next((node.id for node in tree.lineage(tree.holder(page)) if node.edited), ROOT)


def withdraw(tree: Tree, page: int) -> None:
    holder = tree.holder(page)
    tree.put(page, NOWHERE)
    prune(tree, holder)
