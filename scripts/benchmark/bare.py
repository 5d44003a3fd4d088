"""The baselines behind HTTP: a handler that only commits a visit, and one that only asks FTS5."""

import socket
import sys

import apsw
from aiohttp import web

SEARCH = """SELECT url, title, snippet(pages, 2, '[', ']', '…', 32) FROM pages
    WHERE pages MATCH ? ORDER BY rank LIMIT 20"""


def main() -> None:
    db = apsw.Connection(sys.argv[1])
    db.execute(
        "PRAGMA journal_mode = wal; PRAGMA synchronous = full; CREATE TABLE IF NOT EXISTS visits (body)"
    ).fetchall()

    async def visits(request: web.Request) -> web.Response:
        db.execute("INSERT INTO visits VALUES (?)", (await request.read(),))
        return web.json_response({})

    async def search(request: web.Request) -> web.Response:
        return web.json_response(db.execute(SEARCH, (request.query["q"],)).fetchall())

    app, listener = web.Application(), socket.create_server(("127.0.0.1", 0))
    app.add_routes([web.post("/api/visits", visits), web.get("/api/search", search)])
    print(listener.getsockname()[1], flush=True)
    web.run_app(app, sock=listener, access_log=None, print=None)


if __name__ == "__main__":
    main()
