"""Generalized association rules by Apriori (Godoy and Amandi, sections 2.3 and 2.4).

Items come from any level of the interest tree, so a habit can show between two concepts although
no pair of their clusters is frequent. Here 1 holds clusters 11 to 13, and 2 holds 21 to 23:

>>> together = [Transaction(day, ((1, 11 + day), (2, 21 + day))) for day in range(3)]
>>> others = [Transaction(day, ((3,),)) for day in range(30)]
>>> sorted((rule.antecedent, rule.consequent, rule.confidence) for rule in habits(together + others))
[((1,), 2, 1.0), ((2,), 1, 1.0)]
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import and_

from wayside.learn.transactions import Transaction

Itemset = tuple[int, ...]

MAX_ITEMS = 3
MIN_DAYS = 3
MIN_SUPPORT = 0.004
MIN_CONFIDENCE = 0.25
# The G statistic that a rule must reach against chance (p < 0.001: thousands of rules are tried),
# and against each more general rule (p < 0.01).
BEYOND_CHANCE, BEYOND_GENERAL = 10.83, 6.63
MAX_HABITS = 2000


@dataclass(frozen=True)
class Rule:
    antecedent: Itemset
    consequent: int
    count: int
    """Transactions that hold both sides."""
    occasions: int
    """Transactions that hold the antecedent."""
    support: float
    lift: float

    @property
    def confidence(self) -> float:
        return self.count / self.occasions


class Index:
    """For each item, the transactions that hold it, as the bits of one integer."""

    def __init__(self, transactions: Sequence[Transaction]) -> None:
        self.size = len(transactions)
        self.days = [transaction.day for transaction in transactions]
        self.bits: dict[int, int] = defaultdict(int)
        for number, transaction in enumerate(transactions):
            for item in transaction.items:
                self.bits[item] |= 1 << number
        paths = {path for transaction in transactions for path in transaction.paths}
        self.parent = {child: parent for path in paths for parent, child in pairwise(path)}
        self.ancestors = {item: path[:depth] for path in paths for depth, item in enumerate(path)}

    def holding(self, items: Iterable[int]) -> int:
        return reduce(and_, (self.bits[item] for item in items), (1 << self.size) - 1)

    def count(self, items: Iterable[int]) -> int:
        return self.holding(items).bit_count()

    def spans(self, items: Iterable[int], days: int) -> bool:
        """Whether the items came together on this many different days."""
        bits, seen = self.holding(items), set[int]()
        while bits and len(seen) < days:
            number = bits.bit_length() - 1
            seen.add(self.days[number])
            bits ^= 1 << number
        return len(seen) >= days


def frequent_itemsets(index: Index, min_count: int, max_items: int) -> dict[Itemset, int]:
    """Apriori, level by level. An item with its own ancestor says nothing, so such sets never grow."""
    level: dict[Itemset, int] = {
        (item,): bits for item, bits in sorted(index.bits.items()) if bits.bit_count() >= min_count
    }
    counts = {itemset: bits.bit_count() for itemset, bits in level.items()}
    for size in range(2, max_items + 1):
        tails: dict[Itemset, list[tuple[int, int]]] = defaultdict(list)
        for itemset, bits in level.items():
            tails[itemset[:-1]].append((itemset[-1], bits))
        level = {}
        for prefix, tail in tails.items():
            for at, (a, a_bits) in enumerate(tail, 1):
                for b, b_bits in tail[at:]:
                    if size > 2 and (a, b) not in counts:
                        continue
                    bits = a_bits & b_bits
                    count = bits.bit_count()
                    if count >= min_count and a not in index.ancestors[b] and b not in index.ancestors[a]:
                        level[*prefix, a, b], counts[*prefix, a, b] = bits, count
    return counts


def mine(index: Index, min_count: int, min_confidence: float, max_items: int = MAX_ITEMS) -> Iterator[Rule]:
    """Every rule with one consequent. One with several says no more than these do together."""
    counts = frequent_itemsets(index, min_count, max_items)
    for itemset, count in counts.items():
        for at, consequent in enumerate(itemset if len(itemset) > 1 else ()):
            antecedent = itemset[:at] + itemset[at + 1 :]
            occasions = counts[antecedent]
            if count / occasions >= min_confidence:
                lift = count / occasions * index.size / counts[consequent,]
                yield Rule(antecedent, consequent, count, occasions, count / index.size, lift)


def habits(transactions: Sequence[Transaction]) -> list[Rule]:
    """The rules worth knowing, best attested first."""
    index = Index(transactions)
    rules = [
        rule
        for rule in mine(index, max(MIN_DAYS, math.ceil(MIN_SUPPORT * index.size)), MIN_CONFIDENCE)
        if _attestation(rule) >= BEYOND_CHANCE
        and all(_surprise(rule, expected) >= BEYOND_GENERAL for expected in _expectations(rule, index))
        and index.spans((*rule.antecedent, rule.consequent), MIN_DAYS)
    ]
    return sorted(rules, key=_attestation, reverse=True)[:MAX_HABITS]


def matching(rules: Iterable[Rule], window: Set[int]) -> dict[int, Rule]:
    """For each item that the active window points to and does not hold, the surest rule."""
    surest: dict[int, Rule] = {}
    for rule in rules:
        if rule.antecedent[0] in window and rule.consequent not in window and window >= {*rule.antecedent}:
            rival = surest.get(rule.consequent)
            if rival is None or rule.confidence > rival.confidence:
                surest[rule.consequent] = rule
    return surest


def _expectations(rule: Rule, index: Index) -> Iterator[float]:
    """The confidence that each rule one step more general predicts for this one."""
    for item in rule.antecedent:
        rest = [other for other in rule.antecedent if other != item]
        wider = [rest] if rest else []
        if item in index.parent:
            wider.append([*rest, index.parent[item]])
        for antecedent in wider:
            yield index.count([*antecedent, rule.consequent]) / index.count(antecedent)
    if (parent := index.parent.get(rule.consequent)) is not None:
        share = index.count([rule.consequent]) / index.count([parent])
        yield index.count([*rule.antecedent, parent]) / rule.occasions * share


def _attestation(rule: Rule) -> float:
    return _surprise(rule, rule.confidence / rule.lift)


def _surprise(rule: Rule, expected: float) -> float:
    """The G statistic of the rule's count against an expected confidence; 0 unless it is higher."""
    if rule.confidence <= expected:
        return 0
    misses = rule.occasions - rule.count
    against = misses * math.log((1 - rule.confidence) / (1 - expected)) if misses else 0
    return 2 * (rule.count * math.log(rule.confidence / expected) + against)
