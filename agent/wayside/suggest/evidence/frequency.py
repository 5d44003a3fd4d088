"""How often and how lately a page was opened, and whether a page seen once is of a kind that comes back."""

from functools import lru_cache

import numpy as np

from wayside.arrays import Floats, Ints, find
from wayside.suggest import phrases
from wayside.suggest.candidates import Columns
from wayside.suggest.context import Context
from wayside.suggest.evidence import Evidence
from wayside.suggest.past import Past


def frequency(context: Context) -> Evidence:
    past = context.past
    familiar = past.weight[past.openings(past.trail.page == context.page)].sum()

    def columns(at: Ints) -> Columns:
        standing = {name: column[at] for name, column in _standing(past).items()}
        recently = standing["often.recently"]
        return {
            **standing,
            "often.from_known": recently * (familiar > 0),
            "often.from_familiar": recently * familiar / (familiar + 2),
            "often.late_in_session": recently * (np.log(len(context.session)) - 3),
        }

    def reason(page: int) -> str:
        last = phrases.ago(context.time - past.trail.time[past.last[page]])
        if past.sessions[page] > 1:
            return f"You have opened this in {past.sessions[page]:.0f} sessions, last {last}"
        return f"You had this open {last}"

    return Evidence(
        [(past.frecency, 40), (past.sessions * 0.5**past.days_unseen, 10)], columns, {"often": reason}
    )


@lru_cache(maxsize=1)
def _standing(past: Past) -> dict[str, Floats]:
    """The features that hold for a whole session."""
    trail, every = past.trail, np.arange(len(past.trail))
    once = (past.sessions == 1) * 1.0
    returns = past.by_site(np.flatnonzero(trail.returned)) + 0.2
    site_rate = (returns / (past.by_site(past.entries) + 2))[past.site_of]
    # Pages first reached from the same page are kin.
    parent = find(past.pages, trail.origin[past.earliest]) + 1
    kin_rate = (np.bincount(parent, 1 - once)[parent] + site_rate) / np.bincount(parent)[parent]
    children = np.bincount(parent, minlength=len(past.pages) + 1)[1:]
    stays = past.by_page(past.entries, trail.stayed[past.entries])
    return {
        "often.recently": np.log(0.05 + past.frecency),
        "often.twice": (past.sessions == 2) * 1.0,
        "often.stays": np.log((stays + 0.7) / (past.sessions + 1)),
        "often.attention": np.log1p(past.by_page(every, trail.attention) / past.by_page(every)),
        "often.age": np.log(past.days_unseen + 0.02),
        "often.passed_over": np.log1p(past.passed_over),
        "often.site": np.log(0.05 + past.site_frecency[past.site_of]),
        "often.hub": np.log1p(children),
        "often.once": once,
        "often.once_kin": once * np.log(kin_rate + 0.02),
        "often.once_span": once * np.log1p((trail.time[past.last] - trail.time[past.earliest]) / 60),
        "often.once_site": once * np.log1p(past.by_site(past.arrivals))[past.site_of],
    }
