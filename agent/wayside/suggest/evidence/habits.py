"""The rules that the active window matches (Godoy and Amandi, section 2.4)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wayside.arrays import Floats, Ints, find
from wayside.learn import rules
from wayside.learn.apriori import Rule
from wayside.learn.items import INTEREST, NO_ITEM, SITE, id_of, kind_of
from wayside.suggest import phrases
from wayside.suggest.candidates import Columns
from wayside.suggest.context import Context
from wayside.suggest.evidence import Evidence
from wayside.suggest.knowledge import Knowledge

ACTIVE_WINDOW = 3  # pages, as in the paper
CONSEQUENTS, PAGES_PER_CONSEQUENT = 4, 5


@dataclass(frozen=True)
class Matched:
    """The rules whose antecedent the active window holds, by consequent."""

    knowledge: Knowledge
    surest: dict[int, Rule]

    @classmethod
    def of(cls, context: Context, knowledge: Knowledge) -> "Matched":
        window = context.stays[-ACTIVE_WINDOW:]
        held = set(knowledge.describe(window.page, window.site).paths.ravel().tolist()) - {NO_ITEM}
        surest = rules.matching(knowledge.behaviour.rules, held)
        return cls(knowledge, {then: rule for then, rule in surest.items() if knowledge.exists(then)})

    def columns(self, paths: Ints) -> Columns:
        consequents = np.array(sorted(self.surest), np.int64)
        at = find(consequents, paths)
        # The last row stands for no rule.
        strengths = np.array(
            [*((self.surest[c].confidence, self.surest[c].lift) for c in consequents), (0, 1)]
        )
        confidence, lift = strengths[at].max(axis=1).T
        kind = np.where(kind_of(paths[:, 0]) == SITE, SITE, INTEREST)
        return {
            "rule.confidence": confidence * (kind == INTEREST),
            "rule.lift": np.log(lift) * (kind == INTEREST),
            "rule.site_confidence": confidence * (kind == SITE),
            "rule.site_lift": np.log(lift) * (kind == SITE),
        }

    def reason(self, path: Ints) -> str | None:
        fitting = [self.surest[thing] for thing in path.tolist() if thing in self.surest]
        for rule in sorted(fitting, key=lambda rule: -rule.confidence):
            if self.knowledge.quotable([*rule.antecedent, rule.consequent]):
                return sentence(rule, self.knowledge.name)
        return None


def sentence(rule: Rule, name: Callable[[int], str]) -> str:
    """A rule says "together", not "after"."""

    def doing(thing: int) -> str:
        return f"{'visit' if kind_of(thing) == SITE else 'read about'} {name(thing)}"

    adverb, figures = phrases.how_often(rule.count, rule.occasions)
    given = phrases.listed([doing(thing) for thing in rule.antecedent])
    return f"When you {given}, you {adverb} also {doing(rule.consequent)} ({figures})"


def consequents(context: Context, matched: Matched) -> Evidence:
    past, knowledge = context.past, matched.knowledge

    def paths(at: Ints) -> Ints:
        return knowledge.describe(past.pages[at], past.sites[past.site_of[at]]).paths

    def within(thing: int) -> Floats:
        if kind_of(thing) == SITE:
            return np.where(past.sites[past.site_of] == id_of(thing), past.frecency, 0)
        return past.frecency * knowledge.library.under(id_of(thing)).take(leaves)

    leaves = knowledge.interests(past.pages)
    surest = sorted(matched.surest.values(), key=lambda rule: -rule.confidence)[:CONSEQUENTS]
    return Evidence(
        [(within(rule.consequent), PAGES_PER_CONSEQUENT) for rule in surest],
        lambda at: matched.columns(paths(at)),
        {"rule": lambda page: matched.reason(paths(np.array([page]))[0])},
    )
