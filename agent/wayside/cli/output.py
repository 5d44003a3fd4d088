"""Printing. Titles and addresses come from strangers, so they never reach the terminal as escapes."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Undo = Annotated[bool, typer.Option("--undo", help="Say the opposite.")]

# Control characters, and those that reorder text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    r"""
    >>> plain("a\x1b[2Jb\nc")
    'a [2Jb c'
    """
    return _UNSAFE.sub(" ", str(text))


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 200
    if title:
        console.print(Text(title, style="bold"))
    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(_cell(cell)) for cell in row))
    console.print(table)


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to tell how much is left. Only a terminal shows the bar."""
    from rich.console import Console
    from rich.progress import Progress

    console, most = Console(stderr=True), 0
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(doing, total=None)

        def advance(left: int) -> None:
            nonlocal most
            most = max(most, left)
            bar.update(task, total=most, completed=most - left)

        yield advance


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else plain(value)


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "page"), counted(1200, "visit")
    ('1 page', '1,200 visits')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
