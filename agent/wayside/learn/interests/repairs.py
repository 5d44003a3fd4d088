"""Local repairs, which undo the effects of arrival order.

WebDCC merges, splits and promotes concepts one at a time. Here one step does all three: the top of a
subtree is opened up to a bounded number of items, which are clustered again.
"""

from dataclasses import dataclass

import numpy as np

from wayside.learn.interests import dendrogram
from wayside.learn.interests.dendrogram import Group
from wayside.learn.interests.tree import MAX_CHILDREN, MAX_DEPTH, ROOT, Node, Tree
from wayside.text.vectors import Floats, unit

WINDOW = 256  # items in one repair, which bounds its cost
LOYALTY = 0.01  # added to the similarity of two items for each interest that they share already
SAME = 0.35  # the overlap (Dice) at which a group continues an interest, and keeps its id
MIN_SIZE = 4  # pages
DIVISIBLE = 3  # times the least size, for a cluster to become a concept
UNCHANGED = 0.75  # the overlap below which its label gets a new look
PAGES_PER_NODE = 4  # at the least, over the whole tree


def prune(tree: Tree, node: int) -> None:
    """Dissolve what a departure has left too small to be an interest."""
    for above in list(tree.lineage(node))[:-1]:
        if above.size < MIN_SIZE - 1 and not above.edited and tree.can_dissolve(above.id):
            tree.dissolve(above.id)


@dataclass(frozen=True)
class _Window:
    """The items of a repair: first the interests that move as a whole, then single pages."""

    whole: list[Node]
    pages: list[int]
    opened: list[Node]

    @classmethod
    def below(cls, tree: Tree, top: Node) -> "_Window":
        """Opens the largest interests first. One that its owner edited is never opened."""
        whole, pages = [tree.nodes[child] for child in top.children], list(top.pages[-WINDOW // 2 :])
        opened = []
        while fitting := [
            node
            for node in whole
            if not node.edited and len(whole) + len(pages) + len(node.children) + len(node.pages) <= WINDOW
        ]:
            opened.append(largest := max(fitting, key=lambda node: node.size))
            whole.remove(largest)
            whole += [tree.nodes[child] for child in largest.children]
            pages += largest.pages
        return cls(whole, pages, opened)

    def membership(self, tree: Tree) -> Floats:
        """1 where an item lies below an opened interest."""
        columns = {node.id: column for column, node in enumerate(self.opened)}
        holders = [node.parent for node in self.whole] + [tree.holder(page) for page in self.pages]
        inside = np.zeros((len(holders), len(columns)), np.float32)
        for item, holder in enumerate(holders):
            inside[item, [columns[above.id] for above in tree.lineage(holder) if above.id in columns]] = 1
        return inside


def regroup(tree: Tree, top: int) -> None:
    """Cluster the items below an interest again, and keep the id of each interest that is still there."""
    tree.nodes[top].unreviewed = 0
    window = _Window.below(tree, tree.nodes[top])
    shapes = [(node.size, 1 + tree.height(node.id), 1) for node in window.whole] + [(1, 0, 0)] * len(
        window.pages
    )
    if len(shapes) < 2:
        return
    means = np.vstack(
        [*(node.total / max(node.size, 1) for node in window.whole), tree.vectors[window.pages]]
    )
    inside = window.membership(tree)
    items = [Group([item], *shape) for item, shape in enumerate(shapes)]
    groups = dendrogram.link(items, means, LOYALTY * inside @ inside.T)
    sizes = np.array([item.size for item in items], np.float32)
    _match(groups[:-1], window.opened, inside, sizes)

    plan = _plan(groups[-1], tree, top, len(window.opened))
    _match([group for group, _ in plan], window.opened, inside, sizes)

    ids, homes = {groups[-1]: top}, np.full(len(items), top)
    for group, parent in plan:
        ids[group] = homes[group.items] = tree.create(top).id if group.known is None else group.known
        tree.graft(ids[group], ids[parent])
        tree.nodes[ids[group]].unreviewed = 0
        tree.changed_nodes.add(ids[group])
    for node, home in zip(window.whole, homes.tolist(), strict=False):
        tree.graft(node.id, home)
    for page, home in zip(window.pages, homes[len(window.whole) :].tolist(), strict=True):
        tree.put(page, home)
    for gone in sorted({node.id for node in window.opened} - set(ids.values())):
        tree.dissolve(gone)
    for parent_id in reversed(ids.values()):
        _narrow(tree, tree.nodes[parent_id])


def _narrow(tree: Tree, parent: Node) -> None:
    """Interests with no level to spare cannot be put under a new one. Of too many, the most alike merge."""
    while len(parent.children) > MAX_CHILDREN:
        free = [tree.nodes[child] for child in parent.children if not tree.nodes[child].edited]
        if len(free) < 2:
            return
        centres = unit(np.array([node.total for node in free]))
        alike = centres @ centres.T
        np.fill_diagonal(alike, -np.inf)
        pair = (free[at] for at in divmod(int(alike.argmax()), len(free)))
        gone, heir = sorted(pair, key=lambda node: node.size)
        tree.dissolve(gone.id, heir.id)
        _narrow(tree, heir)


def _plan(whole: Group, tree: Tree, top: int, replaced: int) -> list[tuple[Group, Group]]:
    """The groups that become interests, each with its parent, parents first."""
    pages = tree.nodes[ROOT].size
    # Longer histories get larger clusters, so that interests multiply more slowly than pages.
    least = max(MIN_SIZE, round(pages ** (1 / 3) / 3))
    allowed = pages // PAGES_PER_NODE - len(tree.nodes) + replaced
    plan: list[tuple[Group, Group]] = []
    rooms = {whole: MAX_DEPTH - len(tree.path(top))}
    while rooms:
        group = max(rooms, key=lambda each: each.size)
        if not (room := rooms.pop(group)):
            continue
        parts = dendrogram.divide(group, room, least)
        needed = (top == ROOT and group is whole) or group.interests > MAX_CHILDREN
        known = any(part.known is not None for part in parts)
        if needed or ((known or group.size >= DIVISIBLE * least) and len(plan) + len(parts) <= allowed):
            plan += [(part, group) for part in parts]
            rooms |= dict.fromkeys(parts, room - 1)
    return plan


def _match(groups: list[Group], interests: list[Node], inside: Floats, sizes: Floats) -> None:
    """Pair the groups and the interests that are still single, those that overlap most first."""
    pages = np.zeros((len(groups), len(sizes)), np.float32)
    for row, group in enumerate(groups):
        pages[row, group.items] = sizes[group.items] * (group.known is None)
    overlap = 2 * (pages @ inside) / (pages.sum(axis=1)[:, None] + sizes @ inside + 1e-9)
    taken = {group.known for group in groups}
    overlap[:, [node.id in taken for node in interests]] = 0
    while overlap.max(initial=0) >= SAME:
        row, column = divmod(int(overlap.argmax()), len(interests))
        groups[row].known = interests[column].id
        if overlap[row, column] < UNCHANGED:
            interests[column].labelled = 0
        overlap[row] = overlap[:, column] = 0
