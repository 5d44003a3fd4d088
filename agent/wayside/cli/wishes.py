"""Commands for what the person wants: privacy rules, and refusals of suggestions."""

from enum import StrEnum
from typing import Annotated

import typer

from wayside.cli.access import call
from wayside.cli.output import AsJson, plain, print_json, print_table

Pattern = Annotated[str, typer.Argument(help="A site with its subdomains, or a path: example.org/private")]
KEPT = {"all": "Address, title and text", "title": "Address and title only", "nothing": "Nothing"}

rules = typer.Typer(invoke_without_command=True)
feedback = typer.Typer(invoke_without_command=True)


class Keep(StrEnum):
    ALL = "all"
    TITLE = "title"
    NOTHING = "nothing"


@rules.callback()
def list_rules(context: typer.Context, as_json: AsJson = False) -> None:
    """List or change your privacy rules, which override the built-in ones."""
    if context.invoked_subcommand:
        return
    own = call("GET", "/api/rules")["own"]
    if as_json:
        print_json(own)
    elif own:
        print_table(["Where", "What is kept"], [(pattern, KEPT[keep]) for pattern, keep in own.items()])
    else:
        print("Only the built-in rules apply. `wayside rules check URL` tells what they keep of a page.")


@rules.command("set")
def set_rule(pattern: Pattern, keep: Keep) -> None:
    """Say what is kept of a site or path from now on."""
    call("POST", "/api/rules", pattern=pattern, keep=keep.value)
    print(f"Kept of {plain(pattern)} from now on: {KEPT[keep].lower()}.")


@rules.command("unset")
def unset_rule(pattern: Pattern) -> None:
    """Go back to the built-in rules for a site or path."""
    call("POST", "/api/rules", pattern=pattern, keep=None)
    print(f"You have no rule for {plain(pattern)} now.")


@rules.command()
def check(url: str) -> None:
    """Tell what would be kept of an address, and why."""
    verdict = call("GET", "/api/verdict", url=url if "://" in url else f"https://{url}")
    print(f"{KEPT[verdict['keep']]}. {plain(verdict['reason'])}.")


@feedback.callback()
def list_feedback(context: typer.Context, as_json: AsJson = False) -> None:
    """List or undo your refusals of pages, sites and interests."""
    if context.invoked_subcommand:
        return
    refusals = call("GET", "/api/feedback")
    if as_json:
        print_json(refusals)
    elif refusals:
        print_table(
            ["Number", "You said", "Of"], [(each["id"], each["kind"], each["url"]) for each in refusals]
        )
    else:
        print("You have refused nothing.")


@feedback.command()
def undo(number: int) -> None:
    """Take back a refusal."""
    call("DELETE", "/api/feedback/{id}", id=number)
    print("Undone.")
