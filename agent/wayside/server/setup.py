"""The welcome page, and what it asks."""

import asyncio
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path

from aiohttp import web

from wayside.errors import WaysideError
from wayside.install import background, extension
from wayside.profile import Profile
from wayside.server import guards
from wayside.server.bodies import read_fields
from wayside.server.worker import Worker
from wayside.sources import browsers, databases
from wayside.store import secrets, status, visits
from wayside.store.database import Database

PAGE = Path(__file__).with_name("welcome")
# Named here, because Windows takes media types from a registry that other programs write to.
FILES = {
    "welcome": (PAGE / "welcome.html", "text/html"),
    "welcome.js": (PAGE / "welcome.js", "text/javascript"),
    "welcome.css": (PAGE / "welcome.css", "text/css"),
    "theme.css": (extension.SOURCE / "ui/theme.css", "text/css"),
    "icon.svg": (extension.SOURCE / "icons/icon.svg", "image/svg+xml"),
}


class Setup:
    def __init__(self, worker: Worker, profile: Profile, reader: Database) -> None:
        self._worker, self._profile, self._reader = worker, profile, reader
        self._importing: asyncio.Task[None] | None = None
        self._outcome = ""

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(guards.PAGES + "{name}", self._file),
            web.get("/api/setup", self._state),
            web.post("/api/setup/import", self._import),
        ]

    async def _file(self, request: web.Request) -> web.Response:
        if request.match_info["name"] not in FILES:
            raise web.HTTPNotFound
        path, kind = FILES[request.match_info["name"]]
        return web.Response(body=path.read_bytes(), content_type=kind, charset="utf-8")

    async def _state(self, _: web.Request) -> web.Response:
        found = await asyncio.to_thread(browsers.histories)
        figures = status.read(self._reader)
        sources = visits.imported_sources(self._reader)
        state = {
            "record": self._worker.engine.settings.record,
            "profile": str(self._profile.folder),
            "extension": str(extension.folder(self._profile)),
            "browsers": secrets.browsers(self._reader),
            "histories": [
                {
                    "name": each.name,
                    "path": str(each.path),
                    "imported": databases.source(each.path) in sources,
                }
                for each in found
            ],
            "importing": bool(self._importing and not self._importing.done()),
            "outcome": self._outcome,
        }
        return web.json_response(figures | state)

    async def _import(self, request: web.Request) -> web.Response:
        wanted = (await read_fields(request)).get("paths")
        known = [str(each.path) for each in await asyncio.to_thread(browsers.histories)]
        if not (isinstance(wanted, list) and wanted and all(path in known for path in wanted)):
            raise WaysideError("`paths` must list some of the histories that `GET /api/setup` gives.")
        if self._importing and not self._importing.done():
            raise WaysideError("An import is under way.")
        self._importing, self._outcome = asyncio.create_task(self._run_import(wanted)), ""
        return web.json_response({})

    async def _run_import(self, paths: list[str]) -> None:
        """The command does it, so that a long history is never in the daemon's memory."""
        command, options = background.command(self._profile, "import", *paths)
        process = await asyncio.create_subprocess_exec(
            *command, stdin=DEVNULL, stdout=PIPE, stderr=PIPE, **options
        )
        self._outcome = b"".join(await process.communicate()).decode(errors="replace").strip()
