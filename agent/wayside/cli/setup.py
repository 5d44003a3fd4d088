"""Commands that put Wayside on a computer, and take it off."""

import logging
import shutil
import time
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer
from msgspec.structs import replace

from wayside import version
from wayside.cli.output import counted
from wayside.install import background, extension, registration
from wayside.profile import Profile
from wayside.store import secrets, status

# All that Wayside writes in a profile's folder, which may hold other things if WAYSIDE_HOME named it.
OWN_FILES = ("wayside.db*", "settings.toml", "daemon.*", "writer.lock", "starting.lock", "stopped")

log = logging.getLogger(__name__)

Open = Annotated[bool, typer.Option("--open/--no-open", help="Open the page in your browser.")]


def start(
    context: typer.Context,
    show: Open = True,
    say_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Wayside learns how you browse, on your own machine, and suggests pages before you look for them.

    Without a command: set up, start the daemon in the background, and open the welcome page.
    """
    if say_version:
        print(version.NUMBER)
        raise typer.Exit
    if context.invoked_subcommand:
        return
    profile = Profile()
    profile.make()
    extension.refresh(profile)
    registration.register(profile)
    daemon = background.start(profile)
    for other in profile.with_those_apart()[1:]:
        if other.daemon():
            background.start(other)
    code = secrets.new_code(profile.connect(), "page", daemon.port, time.time())
    log.info("Wayside is running. This link to its welcome page works once, within five minutes:")
    print(page := f"{daemon.url}/wayside/welcome#{code}", flush=True)
    if show:
        webbrowser.open(page)


def stop() -> None:
    """Stop the daemon until you start it, or a browser, again. Visits wait in the browser meanwhile."""
    print("Stopped." if _stop_all(Profile()) else "Wayside was not running.")


def _stop_all(shared: Profile) -> bool:
    shared.make()
    profiles = shared.with_those_apart()
    for profile in profiles:
        profile.stop_mark.touch(mode=0o600)
    return sum(map(background.stop, profiles)) > 0


def uninstall(
    delete: Annotated[
        bool | None, typer.Option("--delete-data/--keep-data", help="Answer the question in advance.")
    ] = None,
) -> None:
    """Stop Wayside and disconnect it from your browsers. It asks before it deletes your data."""
    shared = Profile()
    if delete is None:
        visits = sum(status.read(each.connect())["visits"] for each in shared.with_those_apart())
        delete = typer.confirm(
            f"Delete your {counted(visits, 'visit')} in {shared.folder} for good?", err=True
        )
    _stop_all(shared)
    registration.unregister(shared)
    shutil.rmtree(extension.folder(shared), ignore_errors=True)
    for profile in reversed(shared.with_those_apart()) if delete else ():
        for file in (file for pattern in OWN_FILES for file in profile.folder.glob(pattern)):
            file.unlink()
        for folder in (profile.folder / "profiles", profile.folder):
            with suppress(OSError):
                folder.rmdir()
    print("Your data is deleted." if delete else f"Your data stays in {shared.folder}.")
    print("Now remove the extension from each browser, and the program as you installed it.")


def demo(show: Open = True) -> None:
    """Browse a small made-up site with a made-up history, and see real suggestions. Nothing is kept."""
    from wayside.cli.access import equip
    from wayside.demo import site
    from wayside.engine import Engine
    from wayside.store.database import connect

    engine = Engine(connect(), replace(Profile().settings(), record=None))
    equip(engine)

    def announce(address: str) -> None:
        log.info("The demo runs until you press Ctrl+C:")
        print(address, flush=True)
        if show:
            webbrowser.open(address)

    site.serve(engine, announce)
