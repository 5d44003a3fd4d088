"""The `forget` command."""

import logging
import re
import sys
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import typer

from wayside.cli.access import Access, access
from wayside.cli.output import AsJson, counted, plain, print_json
from wayside.errors import WaysideError

UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}

log = logging.getLogger(__name__)


def _text(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar)


def forget(
    url: Annotated[str | None, _text("One page.", "URL")] = None,
    site: Annotated[str | None, _text("A site with its subdomains, or a path on it.", "HOST")] = None,
    interest: Annotated[
        int | None, _text("An interest, by the number that `wayside interests` shows.", "ID")
    ] = None,
    browser: Annotated[
        str | None, _text("A browser profile, as `wayside browsers` names it.", "NAME")
    ] = None,
    since: Annotated[
        str | None, _text("From this time on: 2026-03-01, 2026-03-01T09:30, or 2h for ago.", "TIME")
    ] = None,
    until: Annotated[str | None, _text("Up to this time.", "TIME")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Everything.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Only say what would go.")] = False,
    as_json: AsJson = False,
) -> None:
    """Erase visits, with all that was learned from them, here and in backups. Options narrow each other."""
    with access() as engine:
        given = {
            "url": url if url is None or "://" in url else f"https://{url}",
            "site": site,
            "interest": interest,
            "source": None if browser is None else _source(engine, browser),
            "since": None if since is None else _moment(since),
            "until": None if until is None else _moment(until),
            "all": everything or None,
        }
        selection = {name: value for name, value in given.items() if value is not None}
        if not selection or (everything and len(selection) > 1):
            raise WaysideError(
                "Say what to forget: --url, --site, --interest, --browser, --since, --until; or --all alone."
            )
        if preview or not yes:
            found = engine.call("POST", "/api/forget/preview", **selection)
            if preview:
                return print_json(found) if as_json else print(described(found))
            if not agrees(found):
                raise WaysideError("Nothing was forgotten. --yes does not ask.")
        return carry_out(engine, selection, as_json)


def described(found: dict[str, Any]) -> str:
    lines = [f"This would forget {_extent(found)}."]
    lines += [f"  {plain(each['title'])[:70]}  {plain(each['url'])}" for each in found["examples"]]
    lines += [f"It would be erased from the backup {plain(path)} too." for path in found["backups"]]
    return "\n".join(lines)


def agrees(found: dict[str, Any]) -> bool:
    print(f"{described(found)}\nForget it for good? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def carry_out(engine: Access, selection: dict[str, Any], as_json: bool = False) -> None:
    done = engine.call("POST", "/api/forget", **selection)
    if as_json:
        print_json(done)
    else:
        print(f"Forgot {_extent(done)}.")
    if done["problems"]:
        raise WaysideError(" ".join([*done["problems"], "Wayside will try again."]))


def _extent(found: dict[str, Any]) -> str:
    kept = f", but not {counted(found['pages_kept'], 'page')} with other visits" * bool(found["pages_kept"])
    return f"{counted(found['visits'], 'visit')} and {counted(found['pages'], 'page')}{kept}"


def _source(engine: Access, name: str) -> str:
    sources = engine.call("GET", "/api/browsers")["sources"]
    found = [each for each in sources if each["source"] == name] or [
        each for each in sources if each["name"].casefold() == name.casefold()
    ]
    if len(found) != 1:
        raise WaysideError(
            f"{len(found)} browser profiles are called {name}. `wayside browsers` gives each one's source."
        )
    return str(found[0]["source"])


def _moment(text: str) -> str:
    """A time without an offset is local."""
    try:
        if ago := re.fullmatch(r"(\d+) ?([mhdw])", text.strip()):
            return (datetime.now(UTC) - timedelta(**{UNITS[ago[2]]: int(ago[1])})).isoformat()
        return datetime.fromisoformat(text.strip()).astimezone(UTC).isoformat()
    except (ValueError, OverflowError, OSError) as error:
        raise WaysideError(
            f"{text!r:.40} is not a time. Write 2026-03-01, 2026-03-01T09:30, or 30m, 2h, 7d for so long ago."
        ) from error
