"""What was learned of the person's behaviour, for them to read."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from typing import Any

import numpy as np

from wayside.learn.items import SITE, id_of, kind_of
from wayside.learn.sessions import Trail
from wayside.store import pages, trails
from wayside.suggest.evidence.habits import sentence
from wayside.suggest.knowledge import Knowledge

Report = list[dict[str, Any]]


def habits(knowledge: Knowledge) -> Report:
    def identify(thing: int) -> int | str:
        return f"site:{knowledge.name(thing)}" if kind_of(thing) == SITE else id_of(thing)

    return [
        {
            "if": [identify(thing) for thing in rule.antecedent],
            "then": [identify(rule.consequent)],
            "support": rule.support,
            "confidence": rule.confidence,
            "lift": rule.lift,
            "count": rule.count,
            "sentence": sentence(rule, knowledge),
        }
        for rule in knowledge.behaviour.rules
        if all(map(knowledge.exists, (*rule.antecedent, rule.consequent)))
    ]


def tasks(knowledge: Knowledge, trail: Trail) -> Report:
    """Each page stands under the task that it speaks for most, the most visited first."""
    fitted, stays = knowledge.behaviour.tasks, trail[trail.stayed]
    if fitted is None:
        return []
    ids, first, visits = np.unique(stays.page, return_index=True, return_counts=True)
    evidence = fitted.evidence(knowledge.describe(ids, stays.site[first]).for_tasks)
    owner = np.where(evidence.any(axis=1), np.argmax(evidence + np.log(fitted.prior), axis=1), -1)
    found = pages.by_id(knowledge.db, ids.tolist())
    members = defaultdict[int, list[int]](list)
    for at in np.argsort(-visits, kind="stable").tolist():
        members[int(owner[at])].append(int(ids[at]))
    listed = [task for task in np.argsort(-fitted.prior, kind="stable").tolist() if members[task]]
    report = []
    for task in listed:
        moves = Counter({other: int(fitted.transitions[task, other]) for other in listed if other != task})
        report.append(
            {
                "id": int(fitted.ids[task]),
                "label": knowledge.task_label(task) or f"Task {fitted.ids[task]}",
                "share": float(fitted.prior[task]),
                "last_active": _iso(stays.time[np.isin(stays.page, members[task])].max()),
                "then": [
                    {"id": int(fitted.ids[other]), "count": count, "probability": count / moves.total()}
                    for other, count in moves.most_common()
                    if count
                ],
                "pages": [found[page].url for page in members[task]],
            }
        )
    return report


def sessions(knowledge: Knowledge) -> Report:
    trail = trails.latest(knowledge.db, trails.EVERYTHING)
    found = pages.by_id(knowledge.db, np.unique(trail.page).tolist())
    return [
        {
            "start": _iso(session.time[0]),
            "end": _iso((session.time + session.attention).max()),
            "attention": round(float(session.attention.sum()), 1),
            "pages": [found[page].url for page in session.page.tolist()],
        }
        for session in trail.sessions()
    ]


def _iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
