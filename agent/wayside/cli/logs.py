"""Commands on visit logs: import, export and replay."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from wayside.cli.access import access, equip
from wayside.cli.output import counted, plain, print_json, progress_bar
from wayside.errors import WaysideError
from wayside.profile import Profile
from wayside.sources import log as visit_log
from wayside.store import inbox, visits

BATCH_LINES, BATCH_CHARACTERS = 1000, 2**20
NAMED_FAULTS = 20

LogFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="JSON Lines, optionally gzipped; - is standard input.")
]
log = logging.getLogger(__name__)


def import_log(file: LogFile) -> None:
    """Read a visit log, and return when all of it is learned. Importing again doubles nothing."""
    tally = _Tally()
    with access() as engine, progress_bar("Importing") as advance:
        for batch in _batches(visit_log.read(file), tally):
            receipt = engine.send(list(batch.values()))
            tally.accepted += receipt["accepted"]
            tally.skipped.update(each["reason"] for each in receipt["skipped"])
            for each in receipt["rejected"]:
                tally.fault(f"Line {[*batch][each['index']]}: {each['error']}")
        if tally.hopeless():
            raise WaysideError(
                "Nothing was imported. A visit log has one JSON object to a line, with time and url."
            )
        engine.finish(advance)
    print(f"Imported {counted(tally.accepted, 'visit')}.")
    for reason, count in tally.skipped.most_common():
        print(f"Kept out {counted(count, 'visit')}: {plain(reason)}.")
    if tally.faults:
        raise WaysideError(f"{counted(tally.faults, 'line')} could not be read. The rest is imported.")


@dataclass
class _Tally:
    accepted: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    faults: int = 0

    def fault(self, message: str) -> None:
        self.faults += 1
        if self.faults <= NAMED_FAULTS:
            log.error("%s", plain(message))

    def hopeless(self, after: int = 1) -> bool:
        return self.faults >= after and not self.accepted and not self.skipped


def _batches(lines: Iterator[visit_log.Line], tally: _Tally) -> Iterator[dict[int, object]]:
    """Decoded lines by their number. What came before any damage in the file is still good."""
    batch, size = dict[int, object](), 0
    try:
        for line in lines:
            try:
                batch[line.number] = line.decode()
            except WaysideError as error:
                tally.fault(f"Line {line.number}: {error}")
            size += len(line.text)
            if line.number % BATCH_LINES == 0 or size >= BATCH_CHARACTERS:
                yield batch
                batch, size = {}, 0
                if tally.hopeless(after=BATCH_LINES):
                    return
    except WaysideError as error:
        if not batch and not tally.accepted:
            raise
        tally.fault(str(error))
    yield batch


def export() -> None:
    """Write the visit log to standard output."""
    db = Profile().connect()
    if inbox.size(db, 1):
        with access() as engine:
            engine.finish(lambda _: None)
    for entry in visits.log(db):
        sys.stdout.buffer.write(msgspec.json.encode(entry) + b"\n")


def replay(file: LogFile) -> None:
    """Feed a log through a throw-away profile, and print the ranked suggestions after each visit."""
    from wayside.engine import Engine
    from wayside.evaluate.replay import step
    from wayside.store.database import connect
    from wayside.suggest import presenting

    engine, bad = Engine(connect(), Profile().settings()), 0
    equip(engine)
    for line in visit_log.read(file):
        try:
            answer = step(engine, line.decode())
        except WaysideError as error:
            log.error("Line %d: %s", line.number, plain(error))
            # Whoever waits for an answer to each visit still gets one.
            answer, bad = presenting.nothing(), bad + 1
        if answer:
            print_json(answer)
    if bad:
        raise WaysideError(f"{counted(bad, 'line')} could not be read.")
