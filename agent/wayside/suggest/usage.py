"""Page-level evidence for a return: how often a page is opened, after what, with what and when."""

import numpy as np

from wayside.arrays import Bools, Floats, Ints, find
from wayside.learn.items import SITE, item
from wayside.learn.maxent import PAGE_PAIR, pair
from wayside.learn.sessions import DAY
from wayside.store import pages
from wayside.suggest import phrases
from wayside.suggest.candidates import Columns, lifted
from wayside.suggest.context import Context
from wayside.suggest.evidence import Evidence
from wayside.suggest.knowledge import Knowledge
from wayside.suggest.past import Past

EARLIER_PAGES = 4
SOON = 10  # stays, for the figures in a reason


def frequency(context: Context) -> Evidence:
    past = context.past
    age = (context.time - past.trail.time[past.last]) / DAY
    here = past.weight[past.openings(past.trail.page == context.page)].sum()

    def columns(at: Ints) -> Columns:
        recent = np.log(0.05 + past.frecency[at])
        arrivals = past.by_page(np.flatnonzero(past.trail.first))[at]
        return {
            "often.recently": recent,
            "often.sessions": np.log1p(past.sessions[at]) ** 2,
            "often.once": past.sessions[at] == 1,
            "often.visits": np.log1p(np.bincount(past.page)[at]),
            "often.stays": np.log((past.sessions[at] + 0.7) / (arrivals + 1)),
            "often.age": np.log(age[at] + 0.02),
            "often.passed_over": np.log1p(past.passed_over[at]),
            "often.site": np.log(0.05 + past.site_frecency[past.site_of[at]]),
            "often.from_known": recent * (here > 0),
            "often.from_familiar": recent * here / (here + 2),
        }

    def reason(page: int) -> str:
        last = phrases.ago(age[page] * DAY)
        if past.sessions[page] > 1:
            return f"You have opened this in {past.sessions[page]:.0f} sessions, last {last}"
        return f"You had this open {last}"

    return Evidence([(past.frecency, 40), (past.sessions * 0.5**age, 10)], columns, {"often": reason})


def page_transitions(context: Context, unseen: Bools, knowledge: Knowledge) -> Evidence:
    past, trail = context.past, context.past.trail
    here = trail.page == context.page
    occasions = past.openings(here)
    direct = past.stays[trail.origin[past.stays] == context.page]
    follows = past.by_page(direct)
    sequels = past.sequels(here, past.entries)
    steps = past.steps(sequels)
    familiar = past.weight[occasions].sum()
    soon = past.by_page(sequels.rows, past.weight[sequels.rows] / steps) / (familiar + 1)

    earlier = np.zeros(len(past.pages))
    for back, page in enumerate(
        [*dict.fromkeys(context.stays.page[::-1].tolist())][1 : EARLIER_PAGES + 1], 1
    ):
        there = trail.page == page
        then = past.sequels(there, past.entries)
        share = past.weight[then.rows] / past.steps(then) / (past.weight[there & trail.first].sum() + 1)
        earlier += past.by_page(then.rows, share / back)

    def columns(at: Ints) -> Columns:
        returns = context.stays.page[context.stays.returned]
        resumed = _next_unseen(past, trail.page == (returns[-1] if len(returns) else -1), unseen, 2)
        before = context.session.page[-2] if len(context.session) > 1 else -1
        both = here & (np.roll(trail.page, 1) == before)
        second = past.sequels(both, past.entries)
        second_order = past.by_page(second.rows, 1 / past.steps(second) ** 2) / (both.sum() + 1)
        return {
            "page.follows": lifted(follows[at] / (len(direct) + 1), 0.03),
            "page.leads_there": lifted(follows[at] / (past.stay_counts[at] + 1), 0.1),
            "page.next_unseen": lifted(_next_unseen(past, here, unseen, 1)[at] / (familiar + 1), 0.02),
            "page.soon_once": lifted(soon[at], 0.02) * (past.sessions[at] <= 1),
            "page.second_order": lifted(second_order[at], 0.05),
            "together.earlier_pages": lifted(earlier[at], 0.03),
            "together.last_return": lifted(resumed[at] / (resumed.sum() + 1), 0.02),
        }

    def reason(page: int) -> str | None:
        close = np.concatenate([sequels.rows[steps <= SOON], direct])
        count = len(np.unique(trail.session[close[past.page[close] == page]]))
        if not count:
            return None
        title = pages.by_id(knowledge.db, [context.page])[context.page].title
        named = title and not knowledge.library.private_pages(np.array([context.page]))[0]
        after = f"After {phrases.quoted(title) if named else 'this page'}"
        return phrases.opens(after, "this", count, max(len(occasions), count))

    return Evidence(
        [(soon + follows, 25), (earlier, 15)],
        columns,
        {"page": reason},
        lambda at: pair(PAGE_PAIR, context.page, past.pages[at]),
    )


def site_transitions(context: Context, unseen: Bools, knowledge: Knowledge) -> Evidence:
    past, trail = context.past, context.past.trail
    on_site = (trail.site == context.site) & trail.stayed
    occasions = past.openings(on_site)
    familiar = past.weight[occasions].sum()
    same = past.sites[past.site_of] == context.site
    visited = find(past.sites, context.stays.site)
    back = np.full(len(past.sites), np.inf)
    back[visited[visited >= 0]] = np.arange(len(visited))[::-1][visited >= 0]
    arrivals = past.sequels(on_site, past.arrivals)
    steps = past.steps(arrivals)
    onward = past.by_site(arrivals.rows, past.weight[arrivals.rows] / steps) / (familiar + 1) * np.isinf(back)
    sequel = _next_unseen(past, on_site, unseen, 2) / (familiar + 1)

    def columns(at: Ints) -> Columns:
        site, own = past.site_of[at], same[at]
        outside = (past.by_page(past.entries, ~past.from_own_site)[at] + 0.3) / (past.sessions[at] + 1)
        returns = (trail.origin_site == context.site) & trail.returned
        remains = ((returns & on_site).sum() + 1) / (returns.sum() + 2)
        weight = np.bincount(past.site_of, past.frecency)
        done = np.bincount(past.site_of, past.frecency * ~unseen)[site] / (weight[site] + 0.1)
        return {
            "site.same": own,
            "site.size": own * np.log(np.bincount(past.site_of)[site]),
            "site.share": own * np.log((past.frecency[at] + 0.02) / (past.site_frecency[site] + 0.5)),
            "site.age": own * np.log((context.time - trail.time[past.last[at]]) / DAY + 0.02),
            "site.remains": own * np.log(remains / (1 - remains)),
            "site.way_in": np.log(np.where(own, 1 - outside, outside)),
            "site.lacks_origin": own * _lacks_origin(past, unseen)[at],
            "site.lately": ~own / (1 + back[site]),
            "site.done": ~own * done,
            "onward.site": lifted(onward[site], 0.03),
            "onward.next_unseen": lifted(sequel[at], 0.02),
        }

    def name(site: int) -> str | None:
        return knowledge.name(item(SITE, site)) if knowledge.quotable([item(SITE, site)]) else None

    def same_site(page: int) -> str | None:
        if np.isinf(back[past.site_of[page]]):
            return None
        where = "this site" if same[page] else "a site that you were just on"
        if past.sessions[page] > 1:
            return f"One of your pages on {where}, opened in {past.sessions[page]:.0f} sessions"
        return f"You had this open on {where} {phrases.ago(context.time - trail.time[past.last[page]])}"

    def after_site(page: int) -> str | None:
        after = f"{'On' if same[page] else 'After'} {name(context.site) or 'this site'}"
        target = name(int(past.sites[past.site_of[page]]))
        sessions = np.sum((past.site[arrivals.rows] == past.site_of[page]) & (steps <= SOON))
        if sessions and target and not same[page]:
            return phrases.opens(after, target, int(sessions), len(occasions))
        then = past.sequels(on_site, past.entries[past.page[past.entries] == page])
        count = int(np.sum(past.steps(then) <= SOON))
        return phrases.opens(after, "this", count, len(occasions)) if count else None

    lately = np.isfinite(back)[past.site_of]
    sources = [(same * past.frecency, 30), (sequel, 15), (lately * past.frecency, 15)]
    sources.append((onward[past.site_of] * past.frecency, 10))
    return Evidence(sources, columns, {"site": same_site, "onward": after_site})


def co_occurrence(context: Context, unseen: Bools) -> Evidence:
    """Sessions like the active one, whose latest pages count most."""
    past, stays = context.past, context.stays
    page, session = past.page[past.entries], past.trail.session[past.entries]
    visited = find(past.pages, stays.page)
    fresh = np.zeros(len(past.pages))
    fresh[visited[visited >= 0]] = 1 / (1 + np.arange(len(stays))[::-1][visited >= 0] / 3)
    telling = fresh * np.log1p(past.session_count / (1 + past.sessions))
    sizes = np.bincount(session, minlength=past.session_count)
    likeness = np.bincount(session, telling[page], past.session_count) / np.sqrt(sizes + 5)
    votes = past.by_page(past.entries, likeness[session] ** 2 * past.weight[past.entries])
    votes /= likeness @ likeness + 1e-3

    def columns(at: Ints) -> Columns:
        sessions = past.sessions[at] + 0.5
        near = past.sequels(~unseen[past.page] & past.trail.stayed, past.entries)
        alike = past.by_page(past.entries, likeness[session])[at] / sessions / (likeness.max() + 1e-3)
        return {
            "together.votes": lifted(votes[at], 0.03),
            "together.alike": alike,
            "together.near": past.by_page(near.rows, 1 / past.steps(near))[at] / sessions,
            "together.reached": past.by_page(past.entries, _origin_seen(past, unseen))[at] / sessions,
            "together.lacks_origin": _lacks_origin(past, unseen)[at],
        }

    def reason(candidate: int) -> str | None:
        count = int(np.sum(likeness[session[page == candidate]] > 0))
        if not count:
            return None
        before = "in an earlier session" if count == 1 else f"in {count} earlier sessions"
        return f"You had this open {before} along with pages from this one"

    return Evidence([(votes, 25)], columns, {"together": reason})


def timing(context: Context) -> Evidence:
    past = context.past
    hour = np.cos((past.trail.time[past.entries] - context.time) * 2 * np.pi / DAY)
    stage = np.log((30 + past.entry_elapsed) / (30 + context.time - context.session.time[0]))

    def columns(at: Ints) -> Columns:
        def mean(likeness: Floats, usual: float) -> Floats:
            return np.log((past.by_page(past.entries, likeness)[at] + usual) / (past.sessions[at] + 1))

        return {"clock.hour": mean(np.exp(2 * hour), 2.3), "clock.stage": mean(np.exp(-(stage**2) / 2), 0.4)}

    def reason(page: int) -> str | None:
        own = past.page[past.entries] == page
        at_hour, at_stage = int(np.sum(hour[own] > 0.85)), int(np.sum(abs(stage[own]) < 1))
        when = "At this time of day" if at_hour >= at_stage else "At this point in a session"
        count = max(at_hour, at_stage)
        return f"{when} you have opened this in {count} sessions" if count > 1 else None

    return Evidence([], columns, {"clock": reason})


def _next_unseen(past: Past, marked: Bools, unseen: Bools, min_sessions: int) -> Floats:
    """What came after the marks, counting steps only over pages that this session has yet to see."""
    rows = past.entries[(unseen & (past.sessions >= min_sessions))[past.page[past.entries]]]
    sequels = past.sequels(marked, rows)
    steps = np.searchsorted(rows, sequels.rows) - np.searchsorted(rows, sequels.marks, "right") + 1
    return past.by_page(sequels.rows, past.weight[sequels.rows] / steps**2)


def _origin_seen(past: Past, unseen: Bools) -> Bools:
    return (past.entry_origin >= 0) & ~unseen[past.entry_origin]


def _lacks_origin(past: Past, unseen: Bools) -> Floats:
    """How much a page depends on a way in, on its own site, that this session has not been through."""
    return past.by_page(past.entries, past.from_own_site & ~_origin_seen(past, unseen)) / (
        past.sessions + 0.5
    )
