"""The `search` command."""

import sys
from typing import Annotated

import typer

from wayside.cli.access import call
from wayside.cli.output import AsJson, plain, print_json


def search(
    query: Annotated[
        list[str], typer.Argument(help='Words, "a phrase", site:, interest:, before: and after:')
    ],
    limit: Annotated[int, typer.Option(min=1, max=200, help="The most pages to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Find a page again, by its words or its meaning."""
    found = call("GET", "/api/search", q=" ".join(query).encode(errors="replace").decode(), limit=limit)
    if as_json:
        return print_json(found)
    for each in found:
        print(_marked(each["title"], each["marks"]["title"]) or plain(each["site"]))
        print(f"  {plain(each['url'])}")
        if each["snippet"] not in (each["title"], each["url"]):
            print(f"  {_marked(each['snippet'], each['marks']['snippet'])}")
    return None if found else print("Nothing was found.")


def _marked(text: str, marks: list[list[int]]) -> str:
    text = plain(text)
    for start, end in reversed(marks) if sys.stdout.isatty() else ():
        text = text[:start] + typer.style(text[start:end], bold=True) + text[end:]
    return text
