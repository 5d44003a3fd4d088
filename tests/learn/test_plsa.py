from itertools import islice

import numpy as np
import pytest

from wayside.learn.plsa import Counts, steps


def random_counts(seed):
    chance = np.random.default_rng(seed)
    matrix = chance.poisson(0.6, chance.integers(3, 25, 2)).astype(float)
    return matrix, Counts(*np.nonzero(matrix), matrix[matrix > 0], matrix.shape)


@pytest.mark.parametrize("seed", range(15))
def test_em_never_lowers_the_likelihood(seed):
    likelihoods = [each.likelihood for each in islice(steps(random_counts(seed)[1], 2 + seed % 5, seed), 60)]
    assert np.diff(likelihoods).min() >= -1e-10
    assert likelihoods[-1] > likelihoods[0]


def test_a_step_equals_the_textbook_e_and_m_steps():
    matrix, counts = random_counts(3)
    before, after = islice(steps(counts, 3, seed=0), 2)
    joint = before.session_and_task[:, None, :] * before.item_given_task[None, :, :]
    seen = matrix > 0
    assert before.likelihood == pytest.approx(
        np.average(np.log(joint.sum(axis=2)[seen]), weights=matrix[seen])
    )
    expected = matrix[..., None] * joint / (joint.sum(axis=2, keepdims=True) + 1e-300)
    assert after.session_and_task == pytest.approx(expected.sum(axis=1) / matrix.sum())
    assert after.item_given_task == pytest.approx(expected.sum(axis=0) / expected.sum(axis=(0, 1)))
