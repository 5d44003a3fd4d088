"""Page transitions: what came after the page at hand, and after the ones before it."""

import numpy as np

from wayside.arrays import Bools, Floats, Ints, find
from wayside.learn.maxent import PAGE_PAIR, pair
from wayside.store import pages
from wayside.suggest import phrases
from wayside.suggest.candidates import Columns, lifted
from wayside.suggest.context import Context
from wayside.suggest.evidence import SOON, Evidence
from wayside.suggest.knowledge import Knowledge

EARLIER_PAGES = 4


def transitions(context: Context, unseen: Bools, knowledge: Knowledge) -> Evidence:
    past, trail = context.past, context.past.trail
    here = trail.page == context.page
    occasions = past.openings(here)
    familiar = past.weight[occasions].sum() + 1
    direct = np.flatnonzero((trail.origin == context.page) & trail.stayed & here.any())
    follows = past.by_page(direct)
    sequels = past.sequels(here, past.entries)
    steps = past.steps(sequels)
    soon = past.by_page(sequels.rows, past.weight[sequels.rows] / steps) / familiar

    def columns(at: Ints) -> Columns:
        both = here & (np.roll(trail.page, 1) == context.session.page[-2:][0])
        second = past.sequels(both, past.entries)
        second_order = past.by_page(second.rows, 1 / past.steps(second) ** 2) / (both.sum() + 1)
        beside = past.by_page(np.concatenate([np.flatnonzero(here[:-1]) + 1, np.flatnonzero(here[1:])]))
        return {
            "page.follows": lifted(follows[at] / (len(direct) + 1), 0.03),
            "page.leads_there": lifted(follows[at] / (past.stay_counts[at] + 1), 0.1),
            "page.next_unseen": lifted(past.next_among(here, unseen)[at] / familiar, 0.02),
            "page.soon_once": lifted(soon[at], 0.02) * (past.sessions[at] == 1),
            "page.second_order": lifted(second_order[at], 0.05),
            "page.beside": lifted(beside[at], 1),
        }

    def reason(page: int) -> str | None:
        close = np.concatenate([sequels.rows[steps <= SOON], direct])
        count = len(np.unique(trail.session[close[past.page[close] == page]]))
        if not count:
            return None
        title = pages.by_id(knowledge.db, [context.page])[context.page].title
        named = title and not knowledge.is_private(context.page)
        after = f"After {phrases.quoted(title) if named else 'this page'}"
        return phrases.opens(after, "this", count, max(len(occasions), count))

    return Evidence(
        [(soon + follows, 25)],
        columns,
        {"page": reason},
        lambda at: pair(PAGE_PAIR, context.page, past.pages[at]),
    )


def trail_so_far(context: Context, unseen: Bools) -> Evidence:
    past, trail, stays = context.past, context.past.trail, context.stays
    earlier = np.zeros(len(past.pages))
    for back, page in enumerate([*dict.fromkeys(stays.page[::-1].tolist())][1 : EARLIER_PAGES + 1], 1):
        there = trail.page == page
        then = past.sequels(there, past.entries)
        share = past.weight[then.rows] / past.steps(then) / (past.weight[there & trail.first].sum() + 1)
        earlier += past.by_page(then.rows, share / back)

    def columns(at: Ints) -> Columns:
        last_return = trail.page == next(iter(stays.page[stays.returned][-1:]), -1)
        resumed = past.next_among(last_return, unseen & (past.sessions > 1))
        entries, total = past.entries_of(at)
        origin = past.entry_origin[entries]
        share = total((origin >= 0) & (past.sessions[origin] == 1)) / past.sessions[at]
        return {
            "together.earlier_pages": lifted(earlier[at], 0.03),
            "together.last_return": lifted(resumed[at] / (resumed.sum() + 1), 0.02),
            "together.in_step": lifted(_in_step(context)[at], 0.03),
            "together.after_one_off": -share if context.page in past.pages else share,
        }

    return Evidence([(earlier, 15)], columns, {})


def _in_step(context: Context) -> Floats:
    """On pages never seen before: what came as many steps after the last known one."""
    past = context.past
    known = np.flatnonzero(find(past.pages, context.stays.page) >= 0)
    distance = len(context.stays) - known[-1] if len(known) else 0
    if distance <= 1:
        return np.zeros(len(past.pages))
    anchor = past.trail.page == context.stays.page[known[-1]]
    sequels = past.sequels(anchor, past.entries)
    fit = np.exp(-2 * np.log(past.steps(sequels) / distance) ** 2) / np.sqrt(distance)
    familiar = float(past.weight[anchor & past.trail.first].sum()) + 1
    return past.by_page(sequels.rows, past.weight[sequels.rows] * fit / familiar)
