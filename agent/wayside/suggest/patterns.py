"""Evidence from above the level of pages: the rules that the active window matches, and its task."""

from dataclasses import dataclass

import numpy as np

from wayside.arrays import Floats, Ints, find
from wayside.learn import rules
from wayside.learn.items import INTEREST, NO_ITEM, PAGE, SITE, id_of, item, kind_of
from wayside.learn.maxent import NO_PAIR, TASK_PAIR, pair
from wayside.learn.tasks import WINDOW
from wayside.suggest import phrases
from wayside.suggest.candidates import Columns, lifted
from wayside.suggest.context import Context
from wayside.suggest.evidence import Evidence
from wayside.suggest.knowledge import Knowledge

ACTIVE_WINDOW = 3  # pages, as in the paper
CONSEQUENTS, PAGES_PER_CONSEQUENT = 4, 5
RECOGNISED = 0.5  # the posterior at which a task is called the current one


@dataclass(frozen=True)
class Matched:
    """The rules whose antecedent the active window holds, by consequent."""

    knowledge: Knowledge
    surest: dict[int, rules.Rule]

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
                return sentence(rule, self.knowledge)
        return None


def sentence(rule: rules.Rule, knowledge: Knowledge) -> str:
    """A rule says "together", not "after"."""

    def doing(thing: int) -> str:
        return f"{'visit' if kind_of(thing) == SITE else 'read about'} {knowledge.name(thing)}"

    adverb, figures = phrases.how_often(rule.count, rule.occasions)
    given = phrases.listed([doing(thing) for thing in rule.antecedent])
    return f"When you {given}, you {adverb} also {doing(rule.consequent)} ({figures})"


def habits(context: Context, matched: Matched) -> Evidence:
    past, knowledge = context.past, matched.knowledge

    def paths(at: Ints) -> Ints:
        return knowledge.describe(past.pages[at], past.sites[past.site_of[at]]).paths

    def within(thing: int) -> Floats:
        if kind_of(thing) == SITE:
            return past.frecency * (past.sites[past.site_of] == id_of(thing))
        return past.frecency * past.among(knowledge.library.pages_under(id_of(thing)))

    surest = sorted(matched.surest.values(), key=lambda rule: -rule.confidence)[:CONSEQUENTS]
    return Evidence(
        [(within(rule.consequent), PAGES_PER_CONSEQUENT) for rule in surest],
        lambda at: matched.columns(paths(at)),
        {"rule": lambda page: matched.reason(paths(np.array([page]))[0])},
    )


def recognise(context: Context, knowledge: Knowledge) -> int | None:
    """The task at hand, as its position among the fitted tasks."""
    tasks, window = knowledge.behaviour.tasks, _window(context, knowledge)
    if tasks is None or not tasks.evidence(window).any():
        return None
    posterior = tasks.posterior(window)
    return int(posterior.argmax()) if posterior.max() >= RECOGNISED else None


def task(context: Context, knowledge: Knowledge) -> Evidence:
    past, tasks = context.past, knowledge.behaviour.tasks
    if tasks is None:
        return Evidence([], lambda _: {}, {}, lambda at: np.full(len(at), NO_PAIR))
    window = _window(context, knowledge)
    posterior = tasks.posterior(window)
    current = int(posterior.argmax())
    following = tasks.following(current)

    def evidence(at: Ints) -> Floats:
        return tasks.evidence(knowledge.describe(past.pages[at], past.sites[past.site_of[at]]).for_tasks)

    def columns(at: Ints) -> Columns:
        own = evidence(at)
        after = tasks.after(window, own)
        onward = np.where(np.arange(len(following)) == current, 0, following)
        return {
            "task.fits": np.log(np.exp(own) @ posterior),
            "task.transition": np.log(following[after] / following[current]),
            "task.fits_next": lifted(np.exp(own) @ onward, 0.1),
        }

    def reason(page: int) -> str | None:
        own = evidence(np.array([page]))[0]
        usual = int(own.argmax())
        if own[current] > 0:
            label = knowledge.task_label(current)
            return f"Part of the task you are on{f': {label}' if label else ''}"
        label, count = knowledge.task_label(usual), int(tasks.transitions[current, usual])
        if own[usual] > 0 and count > 1 and label:
            return f"From this task you have moved on to {label} {count} times"
        return None

    modelled = find(tasks.items, item(PAGE, past.pages))
    likely = np.where(modelled >= 0, (tasks.item_given_task @ (posterior + following))[modelled], 0)
    return Evidence(
        [(likely, 15)],
        columns,
        {"task": reason},
        lambda at: pair(TASK_PAIR, int(tasks.ids[current]), tasks.ids[tasks.after(window, evidence(at))]),
    )


def _window(context: Context, knowledge: Knowledge) -> Ints:
    window = context.stays[-WINDOW:]
    return knowledge.describe(window.page, window.site).for_tasks
