"""Commands that show and edit the interest tree."""

from typing import Annotated, Any

import typer

from wayside.cli.access import call
from wayside.cli.output import AsJson, plain, print_json

Interest = Annotated[int, typer.Argument(help="The number that `wayside interests` shows.")]

interests = typer.Typer(invoke_without_command=True)


@interests.callback()
def show(context: typer.Context, as_json: AsJson = False) -> None:
    """Show or edit the tree of your interests."""
    if context.invoked_subcommand:
        return
    root = call("GET", "/api/interests")
    if as_json:
        print_json(root)
    elif not root["children"]:
        print("No interests yet. They grow from the titles and text of the pages that you read.")
    else:
        for child in root["children"]:
            _print(child, 0)


def _print(node: dict[str, Any], depth: int) -> None:
    print(f"{'  ' * depth}{plain(node['label'])} [{node['id']}]")
    for child in node["children"]:
        _print(child, depth + 1)


@interests.command()
def rename(interest: Interest, label: str) -> None:
    """Give an interest a name of your own."""
    call("POST", "/api/interests/{id}/edit", id=interest, label=label)


@interests.command()
def merge(interest: Interest, into: Interest) -> None:
    """Make one interest part of another."""
    call("POST", "/api/interests/{id}/merge", id=interest, into=into)


@interests.command()
def mute(interest: Interest, undo: bool = False) -> None:
    """Stop suggestions from an interest."""
    call("POST", "/api/interests/{id}/edit", id=interest, muted=not undo)


@interests.command()
def private(interest: Interest, undo: bool = False) -> None:
    """Never show an interest unasked."""
    call("POST", "/api/interests/{id}/edit", id=interest, private=not undo)


@interests.command()
def move(url: str, into: Interest) -> None:
    """Put a page in another interest."""
    call("POST", "/api/interests/{id}/pages", id=into, url=url)


@interests.command()
def rebuild() -> None:
    """Grow the tree again from all pages. Your edits hold."""
    call("POST", "/api/interests/rebuild")
