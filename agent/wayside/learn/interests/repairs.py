"""Local repairs, which undo the effects of arrival order."""

from dataclasses import dataclass, field

import numpy as np

from wayside.learn.interests.tree import MAX_CHILDREN, MAX_DEPTH, ROOT, Node, Tree

WINDOW = 256
LOYALTY = 0.02
GAP = 0.08
SAME = 0.5
MIN_SIZE = 3


def smallest(tree: Tree) -> int:
    return max(MIN_SIZE, round(tree.nodes[ROOT].size ** (1 / 3) / 3))


def prune(tree: Tree, node: int) -> None:
    """Dissolve what a departure has left too small to be an interest."""
    for above in list(tree.lineage(node))[:-1]:
        if above.size < MIN_SIZE - 1 and not above.edited:
            tree.dissolve(above.id)


@dataclass(eq=False)
class Group:
    items: list[int]
    size: int
    height: int
    level: float = np.inf
    parts: list["Group"] = field(default_factory=list)


def regroup(tree: Tree, top: int) -> None:
    root = tree.nodes[top]
    root.unreviewed = 0
    opened: list[Node] = []
    whole = [tree.nodes[c] for c in root.children]
    pages = list(root.pages[-WINDOW // 2 :])
    while True:
        room = WINDOW - len(whole) - len(pages)
        able = [n for n in whole if not n.edited and len(n.children) + len(n.pages) <= room]
        if not able:
            break
        n = max(able, key=lambda n: n.size)
        whole.remove(n)
        opened.append(n)
        whole += [tree.nodes[c] for c in n.children]
        pages += n.pages
    count = len(whole) + len(pages)
    if count < 2:
        return
    sizes = np.array([n.size for n in whole] + [1] * len(pages))
    means = np.vstack([*(n.total / max(n.size, 1) for n in whole), tree.vectors[pages]])
    column = {n.id: i for i, n in enumerate(opened)}
    inside = np.zeros((count, len(opened)), np.float32)
    for i, h in enumerate([n.parent for n in whole] + [tree.holder(p) for p in pages]):
        inside[i, [column[a.id] for a in tree.lineage(h) if a.id in column]] = 1
    sim = means @ means.T + LOYALTY * inside @ inside.T
    groups = [
        Group([i], int(s), 1 + tree.height(whole[i].id) if i < len(whole) else 0) for i, s in enumerate(sizes)
    ]
    np.fill_diagonal(sim, -np.inf)
    for _ in range(count - 1):
        a, b = divmod(int(sim.argmax()), count)
        x, y = groups[a], groups[b]
        groups[a] = Group(
            x.items + y.items, x.size + y.size, max(x.height, y.height), float(sim[a, b]), [x, y]
        )
        wx, wy = max(x.size, 1), max(y.size, 1)
        sim[a] = sim[:, a] = (wx * sim[a] + wy * sim[b]) / (wx + wy)
        sim[b] = sim[:, b] = -np.inf
    least = smallest(tree)
    plan: list[tuple[Group, int]] = []
    home = np.full(count, -1)

    def real(g: Group) -> bool:
        return g.size >= least or g.height > 0

    def cut(g: Group, at: int, room: int) -> None:
        home[g.items] = at
        if room == 0 or (g.size < 2 * least + 2 and (at >= 0 or top != ROOT)):
            return
        pieces = [g]
        while True:
            able = [p for p in pieces if p.parts and real(p)]
            if not able:
                break
            tall = [p for p in able if p.height >= room]
            p = min(tall or able, key=lambda p: p.level)
            n = sum(map(real, pieces))
            if not tall and (n >= MAX_CHILDREN or (p.level > g.level + GAP and p.size < 0.8 * g.size)):
                break
            pieces.remove(p)
            pieces += p.parts
        for p in pieces:
            if p.parts and real(p):
                plan.append((p, at))
                cut(p, len(plan) - 1, room - 1)

    cut(groups[a], -1, MAX_DEPTH - len(tree.path(top)))
    member = np.zeros((len(plan), count), np.float32)
    for i, (g, _) in enumerate(plan):
        member[i, g.items] = sizes[g.items]
    overlap = 2 * (member @ inside) / (member.sum(1)[:, None] + sizes @ inside + 1e-9)
    ids: dict[int, int] = {}
    while overlap.size and overlap.max() >= SAME:
        i, j = divmod(int(overlap.argmax()), len(opened))
        ids[i] = opened[j].id
        overlap[i] = overlap[:, j] = 0
    ids[-1] = top
    for i, (_, at) in enumerate(plan):
        if i in ids:
            tree.graft(ids[i], ids[at])
        else:
            ids[i] = tree.create(ids[at]).id
        tree.nodes[ids[i]].unreviewed = 0
    for n, at in zip(whole, home, strict=False):
        tree.graft(n.id, ids[at])
    for page, at in zip(pages, home[len(whole) :], strict=True):
        tree.put(page, ids[at])
    for n in opened:
        if n.id not in ids.values():
            tree.dissolve(n.id)
