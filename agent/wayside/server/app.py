"""The HTTP routes."""

import json
import time
from collections.abc import Callable
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any

import msgspec
from aiohttp import web

from wayside.capture.privacy import Rules
from wayside.errors import WaysideError
from wayside.operations import OPERATIONS, Operation
from wayside.server import guards
from wayside.server.worker import Worker
from wayside.store import secrets, status
from wayside.store.database import Database

MAX_VISITS_BODY, MAX_OTHER_BODY = 32 * 2**20, 64 * 2**10


def application(worker: Worker, reader: Database, is_own: Callable[[str], bool]) -> web.Application:
    """`reader` is the event loop's own connection: checking a token never waits for the engine."""
    engine = worker.engine

    def answer(value: object) -> web.Response:
        headers = {"Wayside-Rules": _version(engine.rules)}
        return web.Response(body=msgspec.json.encode(value), content_type="application/json", headers=headers)

    async def visits(request: web.Request) -> web.Response:
        entries = await _body(request.clone(client_max_size=MAX_VISITS_BODY))
        if not isinstance(entries, list):
            raise WaysideError("The body must be a JSON array of visits.")
        receipt = await worker.run(engine.receive, entries, "import" in request.query)
        worker.wake()
        return answer(receipt)

    async def pair(request: web.Request) -> web.Response:
        fields = await _fields(request)
        code, name = str(fields.get("code", "")), ascii(fields.get("name", "browser")).strip("'")[:100]
        return web.json_response(
            {"token": await worker.run(secrets.redeem, engine.db, code, name, time.time())}
        )

    async def state(_: web.Request) -> web.Response:
        # Work moves from the inbox to the engine, so they are read in that order.
        figures = status.read(reader)
        return answer(figures | {"pending": figures["pending"] + await worker.unlearned()})

    async def perform(operation: Operation, request: web.Request) -> web.Response:
        given = {**request.query, **await _fields(request), **request.match_info}
        await worker.learn_live()
        result = await worker.run(operation, engine, given)
        worker.wake()
        return answer(result)

    guard = guards.guard(lambda token: is_own(token) or secrets.is_token(reader, token))
    app = web.Application(middlewares=[guards.errors, guard], client_max_size=MAX_OTHER_BODY)
    app.add_routes(
        [web.post("/api/visits", visits), web.post("/api/pair", pair), web.get("/api/status", state)]
    )
    for (method, path), operation in OPERATIONS.items():
        app.router.add_route(method, path, partial(perform, operation))
    return app


@lru_cache(maxsize=1)
def _version(rules: Rules) -> str:
    return sha256(msgspec.json.encode(rules.as_json())).hexdigest()[:16]


async def _body(request: web.Request) -> object:
    try:
        return json.loads(await request.read())
    except (ValueError, RecursionError, web.RequestPayloadError) as error:
        raise WaysideError(f"The body is not JSON: {error}") from error


async def _fields(request: web.Request) -> dict[str, Any]:
    fields = await _body(request) if request.body_exists else {}
    if not isinstance(fields, dict):
        raise WaysideError("The body must be a JSON object.")
    return fields
