"""Site transitions: staying on the site at hand, and where the person goes on to from it."""

import numpy as np

from wayside.arrays import Bools, Ints, find
from wayside.learn.items import SITE, item
from wayside.suggest import phrases
from wayside.suggest.candidates import Columns, lifted
from wayside.suggest.context import Context
from wayside.suggest.evidence import SOON, Evidence
from wayside.suggest.knowledge import Knowledge
from wayside.suggest.past import run_depths


def staying(context: Context, unseen: Bools) -> Evidence:
    past, trail = context.past, context.past.trail
    same = (past.sites == context.site)[past.site_of]
    visited = find(past.sites, context.stays.site)
    back = np.full(len(past.sites), np.inf)
    back[visited[visited >= 0]] = np.arange(len(visited))[::-1][visited >= 0]
    lately = np.isfinite(back)[past.site_of]

    def columns(at: Ints) -> Columns:
        site, own, sessions = past.site_of[at], same[at], past.sessions[at]
        entries, total = past.entries_of(at)
        outside = (total(~past.from_own_site[entries]) + 0.3) / (sessions + 1)
        returns = trail.site[(trail.origin_site == context.site) & trail.returned]
        remains = (np.sum(returns == context.site) + 1) / (len(returns) + 2)
        depth = np.log((1 + past.entry_depth[entries]) / (2 + run_depths(context.session.site)[-1]))
        last_on_site = past.last[same].max(initial=0)
        return {
            "site.same": own,
            "site.size": own * np.log1p(same.sum()),
            "site.share": own * np.log((past.frecency[at] + 0.02) / (past.site_frecency[site] + 0.5)),
            "site.age": own * np.log(past.days_unseen[at] + 0.02),
            "site.since": own * np.log1p(np.abs(last_on_site - past.last[at])),
            "site.depth": own * total(np.abs(depth)) / sessions,
            "site.remains": own * np.log(remains / (1 - remains)),
            "site.from_unknown": own * (context.page not in past.pages),
            "site.lacks_origin": own * past.lacks_origin(at, unseen),
            "site.way_in": np.log(np.where(own, 1 - outside, outside)),
            "site.seen": lately[at],
            "site.lately": ~own / (1 + back[site]),
        }

    def reason(page: int) -> str | None:
        if not lately[page]:
            return None
        where = "this site" if same[page] else "a site that you were on earlier"
        if past.sessions[page] > 1:
            return f"One of your pages on {where}, opened in {past.sessions[page]:.0f} sessions"
        return f"You had this open on {where} {phrases.ago(context.time - trail.time[past.last[page]])}"

    return Evidence([(same * past.frecency, 30), (lately * past.frecency, 15)], columns, {"site": reason})


def moving_on(context: Context, unseen: Bools, knowledge: Knowledge) -> Evidence:
    past, trail = context.past, context.past.trail
    on_site = (trail.site == context.site) & trail.stayed
    occasions = past.openings(on_site)
    familiar = past.weight[occasions].sum() + 1
    arrivals = past.sequels(on_site, past.arrivals)
    steps = past.steps(arrivals)
    onward = past.by_site(arrivals.rows, past.weight[arrivals.rows] / steps) / familiar
    onward = (onward * ~np.isin(past.sites, context.stays.site))[past.site_of]
    sequel = past.next_among(on_site, unseen & (past.sessions > 1)) / familiar

    def columns(at: Ints) -> Columns:
        return {"onward.site": lifted(onward[at], 0.03), "onward.next_unseen": lifted(sequel[at], 0.02)}

    def name(site: int) -> str | None:
        return knowledge.name(item(SITE, site)) if knowledge.quotable([item(SITE, site)]) else None

    def reason(page: int) -> str | None:
        site = int(past.sites[past.site_of[page]])
        here = None if knowledge.is_private(context.page) else name(context.site)
        after = f"{'On' if site == context.site else 'After'} {here or 'this site'}"
        sessions = int(np.sum((past.site[arrivals.rows] == past.site_of[page]) & (steps <= SOON)))
        if sessions and (target := name(site)):
            return phrases.opens(after, target, sessions, len(occasions))
        then = past.sequels(on_site, past.entries[past.entry_page == page])
        count = int(np.sum(past.steps(then) <= SOON))
        return phrases.opens(after, "this", count, len(occasions)) if count else None

    return Evidence([(sequel, 15), (onward * past.frecency, 10)], columns, {"onward": reason})
