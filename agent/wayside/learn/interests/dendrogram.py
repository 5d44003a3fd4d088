"""Average linkage over a few hundred pages and whole interests, and the interests that it suggests."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wayside.learn.interests.tree import MAX_CHILDREN
from wayside.text.vectors import Floats

# A part of a group is an interest if its level is this much higher, plus this share of the group's.
GAP, RELATIVE_GAP = 0.04, 0.15
HEADROOM = 0.3  # but no more than this share of the way to identity
# Two parts are unrelated below this kinship, times their tightness squared: loose ones get leeway.
UNRELATED = 0.15
SAME_SUBJECT = 0.93  # the kinship above which a group is not divided
MOST = 0.8  # of its parent; a larger child would say the same again
# A group that is an interest already gets the benefit of the doubt on both counts.
ESTABLISHED = 10  # pages
BENEFIT, ESTABLISHED_BENEFIT, KNOWN_MOST = 0.06, 0.12, 0.9


@dataclass(eq=False)
class Group:
    items: list[int]
    size: int  # in pages
    height: int = 0  # the levels that the whole interests among its items need
    interests: int = 0  # how many of those there are
    level: float = np.inf  # the mean similarity between its two parts
    tightness: float = 1  # the product of the lengths of their mean vectors
    parts: list["Group"] = field(default_factory=list)
    known: int | None = None  # the interest that it continues

    @property
    def kinship(self) -> float:
        """The cosine between the centres of its parts."""
        return self.level / (self.tightness + 1e-9)

    @cached_property
    def established_height(self) -> int:
        """The levels that it takes to keep every established interest inside it."""
        kept = ((part, part.known is not None and part.size >= ESTABLISHED) for part in self.parts)
        return max((part.established_height + own for part, own in kept), default=self.height)


def link(items: list[Group], means: Floats, bonus: Floats) -> list[Group]:
    """Join the most alike two until one is left. Gives every joined group, and that one last.

    The `bonus` of each pair sways what is joined, but is no part of a group's level.

    >>> means = np.array([[1, 0], [0, 1], [0.8, 0.6]], np.float32)
    >>> groups = link([Group([item], 1) for item in range(3)], means, np.zeros((3, 3), np.float32))
    >>> [(group.items, round(group.level, 2)) for group in groups]
    [([0, 2], 0.8), ([0, 2, 1], 0.3)]
    """
    groups, joined, means = list(items), [], means.copy()
    similarity = means @ means.T + bonus
    np.fill_diagonal(similarity, -np.inf)
    for _ in range(len(items) - 1):
        a, b = divmod(int(similarity.argmax()), len(items))
        x, y = groups[a], groups[b]
        shape = (x.size + y.size, max(x.height, y.height), x.interests + y.interests)
        tightness = float(means[a] @ means[a] * (means[b] @ means[b])) ** 0.5
        groups[a] = Group(x.items + y.items, *shape, float(means[a] @ means[b]), tightness, [x, y])
        joined.append(groups[a])
        share = max(x.size, 1) / (max(x.size, 1) + max(y.size, 1))
        means[a] = share * means[a] + (1 - share) * means[b]
        similarity[a] = similarity[:, a] = share * similarity[a] + (1 - share) * similarity[b]
        similarity[b] = similarity[:, b] = -np.inf
    return joined


def divide(whole: Group, room: int, least: int) -> list[Group]:
    """The parts that become interests, given `room` more levels and `least` pages for each."""

    def counts(group: Group) -> bool:
        return group.size >= least or group.height > 0

    def firmness(group: Group) -> float:
        if group.height >= room or group.kinship < UNRELATED * group.tightness**2:
            return -np.inf
        if group.known is None:
            fits = group.size < MOST * whole.size and group.established_height < room
            return group.level if fits else -np.inf
        benefit = ESTABLISHED_BENEFIT if group.size >= ESTABLISHED else BENEFIT
        return group.level + benefit if group.size < KNOWN_MOST * whole.size else -np.inf

    if whole.kinship > SAME_SUBJECT and not whole.interests:
        return []
    pieces = list(whole.parts)
    bar = whole.level + min(GAP + RELATIVE_GAP * max(whole.level, 0), HEADROOM * (1 - whole.level))
    while divisible := [piece for piece in pieces if piece.parts and counts(piece)]:
        loosest = min(divisible, key=firmness)
        if sum(map(counts, pieces)) >= MAX_CHILDREN or firmness(loosest) > bar:
            break
        pieces.remove(loosest)
        pieces += loosest.parts
    # Where there is no room for a piece, the whole interests in it stay with the parent.
    return [piece for piece in divisible if piece.height < room]
