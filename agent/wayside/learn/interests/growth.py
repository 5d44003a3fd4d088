"""Placing a page when it arrives, at a cost that follows the depth of the tree."""

import numpy as np

from wayside.learn.interests.repairs import prune, regroup
from wayside.learn.interests.tree import NOWHERE, ROOT, Node, Tree
from wayside.text.vectors import Floats

MIN_FIT = 0.05
DESCENT = 0.8
NORM = 0.5
SECOND_LOOKS = 3
REVIEW_GROWTH = 0.1
MIN_REVIEW, MAX_REVIEW = 2, 200


def classify(tree: Tree, vector: Floats, start: int = ROOT, holder: int = NOWHERE) -> int:
    """Descend through each concept's classifier while the page fits a child about as well as the concept.

    If the page is in the tree, `holder` says where, so that it does not vote for its own place.
    """
    own = {node.id for node in tree.lineage(holder)}
    node, bar = tree.nodes[start], MIN_FIT
    while node.children:
        children = [tree.nodes[child] for child in node.children]
        fits = _fits(children, vector, own)
        best = int(fits.argmax())
        if fits[best] < bar:
            break
        node, bar = children[best], max(MIN_FIT, DESCENT * fits[best])
    return node.id


def _fits(nodes: list[Node], vector: Floats, own: set[int]) -> Floats:
    totals = np.array([node.total - vector if node.id in own else node.total for node in nodes])
    sizes = np.array([max(node.size - (node.id in own), 1) for node in nodes], np.float32)
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", totals, totals)), 1e-3)
    return np.asarray(totals @ vector / (lengths**NORM * sizes ** (1 - NORM)), np.float32)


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


def keeper(tree: Tree, page: int) -> int:
    """The edited interest that the page may not leave, or else the root."""
    return next((node.id for node in tree.lineage(tree.holder(page)) if node.edited), ROOT)


def withdraw(tree: Tree, page: int) -> None:
    holder = tree.holder(page)
    tree.put(page, NOWHERE)
    prune(tree, holder)
