"""Pages, sites and interests as numbers of one kind, so that rules and tasks can mix them.

>>> kind_of(item(SITE, 12)) == SITE, id_of(item(SITE, 12))
(True, 12)
"""

from typing import TypeVar

from wayside.arrays import Ints

PAGE, SITE, INTEREST = 1, 2, 3
NO_ITEM = 0

Ids = TypeVar("Ids", int, Ints)


def item(kind: int, ids: Ids) -> Ids:
    return ids * 4 + kind


def kind_of(items: Ids) -> Ids:
    return items % 4


def id_of(items: Ids) -> Ids:
    return items // 4
