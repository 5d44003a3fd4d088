"""The tree as nested dictionaries, with each interest's prominence."""

from collections import Counter
from collections.abc import Callable
from math import fsum, log1p
from typing import Any

from wayside.learn.interests.tree import ROOT, Node, Tree
from wayside.store import interests
from wayside.store.database import Database

HALF_LIFE = 30 * 86400
USUAL_DWELL = 30.0  # seconds; also stands in for a dwell that is not known


def outline(
    db: Database, tree: Tree, now: float, describe: Callable[[Node], dict[str, Any]]
) -> dict[str, Any]:
    held = {
        node.id: sorted(shown for page in node.pages for shown in (page, *tree.followers.get(page, ())))
        for node in tree.nodes.values()
    }
    addresses = interests.addresses(db, {page for pages in held.values() for page in pages})
    attention: dict[int, float] = Counter()  # type: ignore[assignment]
    for page, time, dwell in interests.attention(db):
        # By the logarithm, a tab left open for an hour does not outweigh a week of reading.
        weight = log1p((USUAL_DWELL if dwell is None else dwell) / USUAL_DWELL)
        attention[page] += weight * 0.5 ** (max(now - time, 0) / HALF_LIFE)

    def branch(node: Node) -> dict[str, Any]:
        children = [branch(tree.nodes[child]) for child in node.children]
        pages = held[node.id]
        return {
            "id": node.id,
            **describe(node),
            "size": len(pages) + sum(child["size"] for child in children),
            "prominence": fsum([attention[page] for page in pages] + [c["prominence"] for c in children]),
            "children": sorted(children, key=lambda child: (-child["prominence"], child["id"])),
            "pages": [addresses[page] for page in pages],
        }

    return branch(tree.nodes[ROOT])
