"""The way into the inbox: entries are checked and the privacy rules applied before anything is stored."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from wayside.capture import privacy
from wayside.capture.visit import BrowserEvent, parse
from wayside.errors import WaysideError
from wayside.store import inbox
from wayside.store.database import Database


@dataclass
class Receipt:
    accepted: int = 0
    skipped: list[dict[str, int | str]] = field(default_factory=list)
    """Kept out by a privacy rule: index and reason."""
    rejected: list[dict[str, int | str]] = field(default_factory=list)
    """Malformed: index and error."""


def receive(db: Database, rules: privacy.Rules, entries: Iterable[object], imported: bool) -> Receipt:
    receipt, letters = Receipt(), []
    for index, value in enumerate(entries):
        try:
            entry = parse(value)
            admitted = entry if isinstance(entry, BrowserEvent) else privacy.admit(entry, rules)
            time = entry.time.timestamp()
            if isinstance(admitted, BrowserEvent):
                letters.append(inbox.Letter(time, event=admitted))
            elif not isinstance(admitted, privacy.Verdict):
                letters.append(inbox.Letter(time, visit=admitted))
                receipt.accepted += 1
            else:
                receipt.skipped.append({"index": index, "reason": admitted.reason})
                # The browser saw something later, such as a password field, in a page it had reported.
                if not imported and not isinstance(entry, BrowserEvent) and entry.signals and entry.id:
                    letters.append(inbox.Letter(time, retracts=str(entry.id)))
        except WaysideError as error:
            receipt.rejected.append({"index": index, "error": str(error)})
    with db:
        inbox.put(db, letters, imported)
    return receipt
