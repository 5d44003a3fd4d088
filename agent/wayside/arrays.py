"""Array types, and the two array operations that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def find(keys: Ints, wanted: Ints) -> Ints:
    """The position of each wanted value among sorted `keys`, or -1.

    >>> find(np.array([2, 5, 9]), np.array([9, 3, 2, 12])).tolist()
    [2, -1, 0, -1]
    """
    if not len(keys):
        return np.full(wanted.shape, -1)
    at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[at] == wanted, at, -1)


def best(scores: Floats, count: int) -> Ints:
    """The positions of the highest positive scores, highest first.

    >>> best(np.array([0.2, 0.0, 0.7, 0.1]), 2).tolist()
    [2, 0]
    """
    at = (scores > 0).nonzero()[0]
    if len(at) > count:
        at = at[np.argpartition(-scores[at], count)[:count]]
    return at[np.argsort(-scores[at], kind="stable")]
