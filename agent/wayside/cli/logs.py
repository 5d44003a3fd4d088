"""Commands on visit logs: import, export and replay."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from wayside.cli.access import access, equip
from wayside.cli.output import counted, plain, print_json
from wayside.errors import WaysideError
from wayside.profile import Profile
from wayside.sources import log as visit_log
from wayside.store import inbox, visits

BATCH_LINES, BATCH_BYTES = 1000, 2**20
NAMED_ERRORS, HOPELESS = 20, 1000

LogFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="JSON Lines, optionally gzipped; - is standard input.")
]
log = logging.getLogger(__name__)


def import_log(file: LogFile) -> None:
    """Read a visit log, and return when all of it is learned. Importing again doubles nothing."""
    from rich.console import Console
    from rich.progress import Progress

    accepted, skipped, bad = 0, Counter[str](), 0
    console = Console(stderr=True)
    with (
        access() as engine,
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("Reading", total=None)
        for batch in _batches(visit_log.read(file)):
            good = [line for line in batch if not line.error]
            receipt = engine.send([line.value for line in good])
            accepted += receipt["accepted"]
            skipped.update(each["reason"] for each in receipt["skipped"])
            errors = [(line.number, line.error) for line in batch if line.error]
            errors += [(good[each["index"]].number, each["error"]) for each in receipt["rejected"]]
            for number, error in sorted(errors)[: max(NAMED_ERRORS - bad, 0)]:
                log.error("Line %d: %s", number, plain(error))
            bad += len(errors)
            if bad >= HOPELESS and not accepted:
                break
        if bad and not accepted and not skipped:
            raise WaysideError(
                f"{file} is not a visit log, which has a JSON object with time and url on each line."
            )
        bar.update(task, description="Learning", total=accepted)
        engine.finish(lambda left: bar.update(task, completed=max(accepted - left, 0)))
    print(f"Imported {counted(accepted, 'visit')}.")
    for reason, count in skipped.most_common():
        print(f"Kept out {counted(count, 'visit')}: {plain(reason)}.")
    if bad:
        raise WaysideError(f"{counted(bad, 'line')} could not be read. The rest is imported.")


def _batches(lines: Iterator[visit_log.Line]) -> Iterator[list[visit_log.Line]]:
    batch, size = list[visit_log.Line](), 0
    try:
        for line in lines:
            batch.append(line)
            size += line.size
            if len(batch) == BATCH_LINES or size >= BATCH_BYTES:
                yield batch
                batch, size = [], 0
    except WaysideError as error:
        if not batch:
            raise
        # What came before the damage in a file is still good.
        batch.append(visit_log.Line(batch[-1].number + 1, 0, error=str(error)))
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
            if line.error:
                raise WaysideError(line.error)
            answer = step(engine, line.value)
        except WaysideError as error:
            log.error("Line %d: %s", line.number, plain(error))
            # Whoever waits for an answer to each visit still gets one.
            answer, bad = presenting.nothing(), bad + 1
        if answer:
            print_json(answer)
    if bad:
        raise WaysideError(f"{counted(bad, 'line')} could not be read.")
