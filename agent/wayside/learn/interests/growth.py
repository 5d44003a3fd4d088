"""Placing a page when it arrives, at a cost that follows the depth of the tree."""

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
    beam, best, bar = [tree.nodes[start]], start, MIN_FIT
    while children := [tree.nodes[child] for node in beam for child in node.children]:
        fits = _fits(children, vector, own)
        ranked = sorted(zip(fits.tolist(), children, strict=True), key=lambda pair: -pair[0])
        for fit, child in ranked:
            if (fit := fit * (CONCEPT_DISCOUNT if child.children else 1)) > bar:
                best, bar = child.id, fit
        beam = [child for _, child in ranked if child.children][:BEAM]
    return best


def _fits(nodes: list[Node], vector: Floats, own: set[int]) -> Floats:
    """Between the mean cosine with the members, which favours tight interests, and that with their sum."""
    totals = np.array([node.total - vector if node.id in own else node.total for node in nodes])
    sizes = np.array([max(node.size - (node.id in own), 1) for node in nodes], np.float32)
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", totals, totals)), 1e-3)
    return np.asarray(totals @ vector / np.sqrt(lengths * sizes), np.float32)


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
