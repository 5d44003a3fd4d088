"""The `new` lane: links on the current page that lead to pages never visited."""

import numpy as np

from wayside.arrays import Floats
from wayside.learn.sessions import NO_PAGE
from wayside.store import pages
from wayside.suggest.candidates import FEATURES, Candidates, Columns, Offer, Reason, no_pairs
from wayside.suggest.context import Context
from wayside.suggest.evidence.habits import Matched
from wayside.suggest.knowledge import Knowledge
from wayside.suggest.outlinks import Click, Outlinks, chain

TASTE = 200  # the latest pages that stand for what the person likes
TELLING_CLICKS = 4
RESOLVE, FIRM_RESOLVE = 8, 20  # how strictly a click is taken to be the link closest to the goal
SAME_THING = 0.75  # a link that is the goal itself says no more than one this close to it
USUAL_LINKS = 30


def candidates(context: Context, outlinks: Outlinks, matched: Matched) -> Candidates:
    knowledge, library = matched.knowledge, matched.knowledge.library
    at = np.flatnonzero(outlinks.pages == NO_PAGE)
    if not len(at):
        return Candidates.none("new")
    keys, links = [outlinks.keys[i] for i in at], [outlinks.links[i] for i in at]
    anchors = [link.text for link in links]
    vectors, meanings = library.phrase_vectors(anchors), library.phrase_meanings(anchors)
    nodes = library.classify(vectors)
    paths = knowledge.paths(nodes)
    clicks = chain(context, knowledge.db)
    depth = np.log1p(len(clicks))
    read = np.concatenate([context.past.trail.page[-TASTE:], context.session.page[:-1]])[-TASTE:]
    taste = vectors @ library.vectors(read).sum(axis=0) / (len(read) + 5)
    linked = (np.array(pages.link_counts(knowledge.db, keys)) - 1).clip(0)
    popularity = np.log1p(linked / min(len(context.past.pages) + len(context.session), TASTE) / 0.01)
    passed = np.array([np.isin(keys, click.among.keys) for click in clicks]).reshape(-1, len(at))
    words = np.log1p([len(anchor.split()) for anchor in anchors])
    columns: Columns = {
        "place.order": np.log1p(at),
        "place.share": at / len(outlinks.keys),
        "place.crowded": np.log1p(at) * np.log(len(outlinks.keys) / USUAL_LINKS),
        "place.mentions": np.log1p(outlinks.mentions[at]),
        "place.words": words,
        "place.words_deep": words * depth,
        "place.letters": np.log1p([*map(len, anchors)]),
        "taste.mean": taste,
        "taste.deep": taste * depth,
        "linked.often": popularity,
        "linked.deep": popularity * depth,
        "linked.passed": passed[:1].any(axis=0),
        "linked.passed_deep": passed[:1].any(axis=0) * depth,
        "linked.passed_earlier": passed.any(axis=0),
        **_subject(context, vectors, meanings, depth, knowledge),
        **_heading(clicks, meanings, knowledge),
        **{name: column for name, column in matched.columns(paths).items() if "site" not in name},
    }

    def where(feature: str, sentence: str) -> Reason:
        values = np.broadcast_to(columns.get(feature, 0), len(at))
        return lambda row: sentence if values[row] > values.mean() else None

    def interest(row: int) -> str | None:
        path = paths[row][paths[row] > 0].tolist()
        fits = path and knowledge.quotable(path[-1:])
        return (
            f"Linked from this page, and fits your interest in {knowledge.name(path[-1])}" if fits else None
        )

    def often_linked(row: int) -> str | None:
        others = "another page" if linked[row] == 1 else f"{linked[row]} other pages"
        return f"Linked from this page and from {others} that you read" if linked[row] else None

    def place(row: int) -> str:
        if outlinks.mentions[at[row]] > 2:
            return f"Linked from this page, which mentions it {outlinks.mentions[at[row]]:.0f} times"
        return "One of the first links on this page" if at[row] < 5 else "Linked from this page"

    return Candidates(
        keys,
        FEATURES["new"].stack(columns, len(at)),
        no_pairs(len(at)),
        lambda rows: [Offer(NO_PAGE, keys[i], links[i].url, anchors[i], int(nodes[i])) for i in rows],
        {
            "rule": lambda row: matched.reason(paths[row]),
            "content": where("content.title", "Linked from this page, and close to its subject"),
            "heading": where("heading.toward", "Carries on where your last clicks were heading"),
            "taste": interest,
            "linked": often_linked,
            "place": place,
        },
    )


def _subject(
    context: Context, vectors: Floats, meanings: Floats, depth: float, knowledge: Knowledge
) -> Columns:
    """How each link stands to the page, and to the other links."""
    library = knowledge.library
    title = pages.by_id(knowledge.db, [context.page])[context.page].title
    to_title = meanings @ library.phrase_meanings([title])[0]
    to_page = vectors @ library.vectors(np.array([context.page]))[0]
    to_others = meanings @ meanings.T
    np.fill_diagonal(to_others, 0)
    return {
        "content.page": to_page,
        "content.page_again": to_page * (context.page in context.past.pages or not context.session.first[-1]),
        "content.title": to_title,
        "content.title_deep": to_title * depth,
        "content.title_rank": np.log1p((to_title > to_title[:, None]).sum(axis=1)),
        "content.typical": (vectors @ vectors.sum(axis=0) - 1) / len(vectors),
        "content.twin": to_others.max(axis=1),
    }


def _heading(clicks: list[Click], meanings: Floats, knowledge: Knowledge) -> Columns:
    """For each link: had it been the goal, how much likelier than chance were the clicks that led here?"""
    if not clicks:
        return {}
    library = knowledge.library
    odds, firm = np.zeros((TELLING_CLICKS, len(meanings))), np.zeros(len(meanings))
    columns: Columns = {}
    for back, click in enumerate(clicks[:TELLING_CLICKS]):
        if not click.among.keys:
            continue
        closeness = np.minimum(meanings @ library.phrase_meanings(click.among.anchors).T, SAME_THING)
        if not back:
            columns["heading.offered"] = closeness.max(axis=1)
        if click.taken is None:
            if not back:
                columns["heading.turned_back"] = closeness.mean(axis=1)
            continue
        lead = closeness - closeness[:, [click.taken]]
        odds[back] = -np.log(np.exp(RESOLVE * lead).mean(axis=1))
        if not back:
            firm = -np.log(np.exp(FIRM_RESOLVE * lead).mean(axis=1))
    overall = np.array([1, 0.6, 0.4, 0.4]) @ odds
    return columns | {
        "heading.last": odds[0],
        "heading.last_firm": firm,
        "heading.second": odds[1],
        "heading.earlier": odds[2:].sum(axis=0),
        "heading.deep": overall * np.log1p(len(clicks)),
        "heading.toward": overall.clip(0),
    }
