import numpy as np
import pytest

from wayside.learn.maxent import PAGE_PAIR, TASK_PAIR, Choice, Objective, Prior, fit, pair, softmax

TRUE = np.array([1.5, -1.0, 0.0])


def choices(seed, count):
    chance, made = np.random.default_rng(seed), []
    for _ in range(count):
        size = chance.integers(2, 9)
        features = chance.normal(size=(size, 3))
        pairs = np.stack(
            [pair(kind, 1, chance.integers(6, size=size)) for kind in (PAGE_PAIR, TASK_PAIR)], axis=1
        )
        made.append(
            Choice(features, pairs, chance.choice(size, p=softmax(features @ TRUE)), chance.uniform(0.5, 1.5))
        )
    return made


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_matches_a_numerical_one(seed):
    chance = np.random.default_rng(seed)
    objective = Objective(choices(seed, 30), Prior(chance.normal(size=3), chance.uniform(0.1, 2, 3)))
    point, step = chance.normal(size=objective.size), 1e-6
    numerical = [
        (objective(point + d)[0] - objective(point - d)[0]) / (2 * step)
        for d in step * np.eye(objective.size)
    ]
    assert objective.size > 3
    assert objective(point)[1] == pytest.approx(numerical, abs=1e-5)


def test_the_loss_is_that_of_the_scores_used_for_ranking():
    made = choices(0, 20)
    objective = Objective(made, Prior(TRUE, np.ones(3)))
    point = np.random.default_rng(0).normal(size=objective.size)
    weights = objective.weights(point)
    chances = [softmax(weights.score(each.features, each.pairs))[each.chosen] for each in made]
    likelihood = np.log(chances) @ [each.weight for each in made]
    assert objective(point)[0] == pytest.approx(point @ point / 2 - likelihood)


def test_planted_weights_are_recovered():
    assert fit(choices(0, 3000), Prior(np.zeros(3), np.ones(3))).dense == pytest.approx(TRUE, abs=0.12)


def test_weights_start_at_the_defaults_and_stay_there_without_spread():
    prior = Prior(np.array([0.3, 0.3, 0.3]), np.array([1.0, 0.0, 1.0]))
    assert fit([], prior).dense.tolist() == [0.3, 0.3, 0.3]
    moved = fit(choices(0, 200), prior).dense
    assert moved[0] > 1
    assert moved[1] == 0.3


def test_an_indicator_learns_one_transition_and_no_other():
    def after(page):
        return pair(PAGE_PAIR, page, np.arange(4))[:, None]

    nothing = np.zeros((4, 1))
    weights = fit([Choice(nothing, after(7), 2)] * 20, Prior(np.zeros(1), np.ones(1)))
    assert softmax(weights.score(nothing, after(7)))[2] > 0.6
    assert not weights.score(nothing, after(8)).any()
