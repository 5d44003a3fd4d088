"""The conditional maximum-entropy model (Jin, Zhou and Mobasher, section 3).

A candidate's probability is exp(score) over the sum for all candidates. The score adds up dense
features, whose Gaussian prior is centred on default weights, and the paper's indicators of one pair
of pages or of tasks, whose prior is centred on zero. A yes-or-no question is a choice between one
candidate and a row of zeros.

>>> choice = Choice(np.array([[1.0], [0.0]]), np.zeros((2, 0), int), chosen=0)
>>> weights = fit([choice] * 50, Prior(mean=np.zeros(1), spread=np.ones(1)))
>>> softmax(weights.score(choice.features, choice.pairs)).round(2).tolist()
[0.94, 0.06]
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from wayside.arrays import Floats, Ints, find

PAGE_PAIR, TASK_PAIR = 1, 2
NO_PAIR = 0
PAIR_SPREAD = 0.5
MAX_ITERATIONS = 300


def pair(kind: int, a: int, b: Ints) -> Ints:
    """The keys of the indicators for going from `a` to each of `b`."""
    return (kind << 60 | a << 30) + b.astype(np.int64)


@dataclass(frozen=True)
class Choice:
    """The candidates at one moment, a row each, and which of them the person took."""

    features: Floats
    pairs: Ints
    chosen: int
    weight: float = 1


@dataclass(frozen=True)
class Prior:
    mean: Floats
    spread: Floats
    """Standard deviations. At zero a weight stays at its mean."""
    pair_spread: float = PAIR_SPREAD


@dataclass(frozen=True)
class Weights:
    dense: Floats
    pairs: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """Sorted."""
    pair_weights: Floats = field(default_factory=lambda: np.zeros(0))

    def of_pairs(self, pairs: Ints) -> Floats:
        at = find(self.pairs, pairs)
        weights = np.zeros(pairs.shape)
        weights[at >= 0] = self.pair_weights[at[at >= 0]]
        return weights

    def score(self, features: Floats, pairs: Ints) -> Floats:
        scores: Floats = features @ self.dense + self.of_pairs(pairs).sum(axis=1)
        return scores


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(initial=-np.inf))
    chances: Floats = odds / odds.sum()
    return chances


class Objective:
    """The negative log posterior and its gradient.

    Its argument is each weight's distance from the prior mean in standard deviations, which also
    conditions the problem. As in the paper, only pairs that were observed get an indicator.
    """

    def __init__(self, choices: Sequence[Choice], prior: Prior) -> None:
        self.prior = prior
        self.sizes = np.array([len(choice.features) for choice in choices])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.chosen = self.starts + [choice.chosen for choice in choices]
        self.counts = np.array([choice.weight for choice in choices])
        self.features = np.concatenate([choice.features for choice in choices], dtype=np.float64)
        pairs = np.concatenate([choice.pairs for choice in choices])
        self.pairs = np.setdiff1d(pairs[self.chosen], [NO_PAIR])
        columns = find(self.pairs, pairs)
        self.pair_rows, self.pair_columns = np.nonzero(columns >= 0)[0], columns[columns >= 0]
        self.size = len(prior.mean) + len(self.pairs)

    def weights(self, point: Floats) -> Weights:
        dense, pairs = np.split(point, [len(self.prior.mean)])
        return Weights(
            self.prior.mean + self.prior.spread * dense, self.pairs, self.prior.pair_spread * pairs
        )

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        weights = self.weights(point)
        scores = self.features @ weights.dense
        np.add.at(scores, self.pair_rows, weights.pair_weights[self.pair_columns])
        scores -= np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)
        odds = np.exp(scores)
        normalizers = np.add.reduceat(odds, self.starts)
        loss = self.counts @ (np.log(normalizers) - scores[self.chosen]) + point @ point / 2
        # Expected minus observed: zero where the paper's constraints (equation 4) hold.
        excess = odds / np.repeat(normalizers, self.sizes)
        excess[self.chosen] -= 1
        excess *= np.repeat(self.counts, self.sizes)
        dense = excess @ self.features * self.prior.spread
        pairs = np.bincount(self.pair_columns, excess[self.pair_rows], len(self.pairs))
        return float(loss), np.concatenate([dense, pairs * self.prior.pair_spread]) + point


def fit(choices: Sequence[Choice], prior: Prior) -> Weights:
    """The most probable weights. The optimum is unique, so L-BFGS finds what the paper's SCGIS would."""
    if not choices:
        return Weights(prior.mean)
    from scipy.optimize import minimize

    objective = Objective(choices, prior)
    found = minimize(
        objective,
        np.zeros(objective.size),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": MAX_ITERATIONS, "ftol": 1e-7, "maxcor": 20},
    )
    return objective.weights(found.x)
