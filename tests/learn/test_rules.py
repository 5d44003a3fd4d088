import random
from itertools import combinations

import pytest

from wayside.learn.apriori import Index, Rule, tables
from wayside.learn.rules import habits, matching
from wayside.learn.transactions import Transaction


def random_transactions(chance):
    paths = [
        (top, top * 10 + mid, top * 100 + mid * 10 + leaf)
        for top in (1, 2, 3)
        for mid in (1, 2)
        for leaf in (1, 2)
    ]
    paths = [path[: chance.randint(1, 3)] for path in paths]
    return [
        Transaction(day, tuple(chance.sample(paths, chance.randint(1, 5))))
        for day in range(chance.randint(15, 50))
    ]


@pytest.mark.parametrize("seed", range(25))
def test_rules_equal_a_brute_force_count(seed):
    chance = random.Random(seed)
    transactions = random_transactions(chance)
    min_count, min_confidence, max_items = (
        chance.randint(1, 4),
        chance.choice([0, 0.3, 0.6]),
        chance.randint(2, 4),
    )
    baskets = [each.items for each in transactions]
    lineal = {pair for each in transactions for path in each.paths for pair in combinations(path, 2)}

    def count(items):
        return sum(basket >= set(items) for basket in baskets)

    expected = {}
    for size in range(2, max_items + 1):
        for items in combinations(sorted(set().union(*baskets)), size):
            if count(items) >= min_count and lineal.isdisjoint(combinations(items, 2)):
                for then in items:
                    given = tuple(item for item in items if item != then)
                    confidence = count(items) / count(given)
                    if confidence >= min_confidence:
                        lift = confidence * len(baskets) / count([then])
                        expected[given, then] = pytest.approx((count(items) / len(baskets), confidence, lift))
    found = [
        rule for table in tables(Index(transactions), min_count, min_confidence, max_items) for rule in table
    ]
    assert expected
    assert len(found) == len(expected)
    assert {(r.antecedent, r.consequent): (r.support, r.confidence, r.lift) for r in found} == expected


def elsewhere(count):
    return [Transaction(day, ((9,),)) for day in range(count)]


def sides(rules):
    return {(rule.antecedent, rule.consequent) for rule in rules}


def test_a_habit_needs_three_different_days():
    def on(days):
        return habits([Transaction(day, ((1,), (2,))) for day in days] + elsewhere(40))

    assert on([1, 1, 1, 2, 2, 2]) == []
    assert sides(on([1, 2, 3])) == {((1,), 2), ((2,), 1)}


def test_a_rule_that_adds_nothing_to_a_more_general_one_is_dropped():
    together = [Transaction(day, ((1, 11 + day % 2), (2, 21 + day // 2 % 2))) for day in range(24)]
    assert sides(habits(together + elsewhere(100))) == {((1,), 2), ((2,), 1)}


def test_a_cluster_that_differs_from_its_concept_keeps_its_rule():
    special = [Transaction(day, ((1, 11), (2,))) for day in range(10)]
    usual = [Transaction(day, ((1, 12),)) for day in range(40)]
    assert ((11,), 2) in sides(habits(special + usual + elsewhere(100)))


def test_independent_interests_make_no_habit():
    chance = random.Random(0)
    assert (
        habits(
            [Transaction(day, tuple((i,) for i in range(8) if chance.random() < 0.4)) for day in range(300)]
        )
        == []
    )


def test_the_window_must_hold_the_whole_antecedent_and_not_the_consequent():
    weak, strong, other = (
        Rule((1,), 3, 3, 9, 0.1, 2),
        Rule((1, 2), 3, 3, 3, 0.1, 6),
        Rule((1,), 2, 3, 9, 0.1, 2),
    )
    assert matching([weak, strong, other], {1}) == {3: weak, 2: other}
    assert matching([weak, strong, other], {1, 2}) == {3: strong}
