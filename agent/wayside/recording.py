"""From a letter in the inbox to visits and pages."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from wayside.capture import privacy
from wayside.capture.visit import LIMITS, Visit
from wayside.store import pages, visits
from wayside.store.database import Database
from wayside.store.inbox import Letter


@dataclass
class Change:
    since: float
    """The earliest time at which the log differs."""
    arrived: int | None = None
    """The page of a visit that is new."""
    reworded: int | None = None
    """A page whose title or text is new."""
    orphans: list[int] = field(default_factory=list)
    """Pages left without a visit."""


def record(db: Database, letter: Letter, rules: privacy.Rules) -> Change:
    if letter.event:
        visits.save_event(db, letter.event)
    elif letter.retracts is not None:
        return _without(db, visits.retract(db, letter.retracts), Change(letter.time))
    elif letter.visit and isinstance(visit := _read(letter.visit, rules), Visit):
        return _record_visit(db, visit, rules)
    return Change(letter.time)


def _read(visit: Visit, rules: privacy.Rules) -> Visit | privacy.Verdict:
    """The visit with text and links in place of HTML, under the rules as they are now."""
    if visit.html:
        from wayside.capture.extract import extract

        found = extract(visit.html, visit.url)
        visit = replace(
            visit,
            title=visit.title or found.title[: LIMITS["title"]],
            text=visit.text or found.text[: LIMITS["text"]],
            links=visit.links or found.links[: LIMITS["links"]],
            html=None,
        )
    return privacy.admit(visit, rules)


def _record_visit(db: Database, visit: Visit, rules: privacy.Rules) -> Change:
    known = pages.find(db, visit.url)
    repeats = visits.find(db, visit, known.id if known else None)
    page = known or pages.add(db, visit.url)
    time = repeats.time if repeats else visit.time.timestamp()
    latest = time >= (visits.last_time(db, page.id) or 0)
    referrer = pages.find(db, visit.referrer) if visit.referrer else None
    visits.save(db, visit, page.id, referrer.id if referrer and referrer != page else None, repeats)

    # A page that turns out to be no-store or noindex takes back the text that this visit brought.
    withdrawn = bool(repeats and visit.signals) and rules.judge(visit.url, visit.signals).keep == "title"
    reworded = _revise(db, page, visit, latest, withdrawn) or not known
    change = Change(time, None if repeats else page.id, page.id if reworded else None)
    return _without(db, [repeats], change) if repeats and repeats.page != page.id else change


def _revise(db: Database, page: pages.Page, visit: Visit, latest: bool, withdrawn: bool) -> bool:
    """The latest visit says what a page is; an older one only fills gaps. True if the words changed."""
    old_text, old_links = pages.content(db, page.id)
    text, links = ("", ()) if withdrawn else (old_text, old_links)
    if visit.text and (latest or not text):
        text = visit.text
    if visit.links and (latest or not links):
        links = visit.links
    # Another form of the page with no text, such as a paper's PDF, has a file name for a title.
    lesser = bool(text) and not visit.text and visit.url != page.url
    title = visit.title if visit.title and (not page.title or (latest and not lesser)) else page.title
    revised = page._replace(title=title, url=visit.url if latest and not lesser else page.url)
    if revised != page:
        pages.update(db, revised)
    if (text, links) != (old_text, old_links):
        pages.set_content(db, page.id, text, links)
    return (title, text) != (page.title, old_text)


def _without(db: Database, gone: list[visits.Stored], change: Change) -> Change:
    change.since = min([change.since, *(visit.time for visit in gone)])
    change.orphans = [page for page in {visit.page for visit in gone} if visits.last_time(db, page) is None]
    return change
