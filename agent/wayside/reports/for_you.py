"""The pool's best leads for the person's most prominent interests."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wayside.capture import urls
from wayside.learn.interests.tree import ROOT
from wayside.learn.sessions import Trail
from wayside.reports.interests import strengths
from wayside.store.leads import Lead
from wayside.suggest import new
from wayside.suggest.candidates import Offer
from wayside.suggest.knowledge import Knowledge
from wayside.times import DAY

INTERESTS, EACH, WEIGHED = 6, 4, 30
HALF_LIFE, FETCHED = 14 * DAY, 1.3


def by_interest(
    knowledge: Knowledge, trail: Trail, welcome: Callable[[Offer], float], now: float
) -> list[dict[str, Any]]:
    library, report = knowledge.library, list[dict[str, Any]]()
    for at in np.argsort(-strengths(library, trail, ROOT, now), kind="stable").tolist():
        node = library.node(ROOT).children[at]
        centre, scores = library.centre(node), {}
        for lead, vector in knowledge.pool.near(centre, new.FITS, WEIGHED, now):
            hidden = (
                library.is_private(lead.interest)
                or library.is_sensitive(lead.title)
                or lead.time < knowledge.since
            )
            if node in library.path(lead.interest) and not hidden:
                freshness = 0.5 ** (max(now - lead.time, 0) / HALF_LIFE) * (
                    1 if lead.kind == "link" else FETCHED
                )
                scores[lead] = float(vector @ centre) * freshness * welcome(new.offer(lead))
        best: dict[tuple[str, str], Lead] = {}
        for lead in sorted((lead for lead in scores if scores[lead] > 0), key=lambda lead: -scores[lead]):
            best.setdefault((urls.site(lead.url), lead.title.casefold()), lead)
        if best:
            pages = [
                {
                    "url": lead.url,
                    "title": lead.title,
                    "site": urls.bare_host(lead.url),
                    "why": new.origin(lead, now),
                }
                for lead in list(best.values())[:EACH]
            ]
            report.append({"id": node, "label": library.label(node), "pages": pages})
        if len(report) == INTERESTS:
            break
    return report
