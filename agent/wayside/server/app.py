"""The HTTP routes."""

import time
from collections.abc import Callable
from functools import lru_cache, partial
from hashlib import sha256

import msgspec
from aiohttp import web

from wayside import version
from wayside.capture.privacy import Rules
from wayside.errors import WaysideError
from wayside.operations import OPERATIONS, Operation
from wayside.profile import Profile
from wayside.server import guards
from wayside.server.bodies import read_fields, read_json
from wayside.server.setup import Setup
from wayside.server.worker import Worker
from wayside.store import secrets, status

MAX_VISITS_BODY, MAX_OTHER_BODY = 32 * 2**20, 64 * 2**10


def application(
    worker: Worker, profile: Profile, is_own: Callable[[str], bool], stop: Callable[[], None]
) -> web.Application:
    # The event loop has a connection of its own, so that checking a token never waits for the engine.
    engine, reader = worker.engine, profile.connect()

    def answer(value: object) -> web.Response:
        headers = {"Wayside-Rules": _version(engine.rules)}
        return web.Response(body=msgspec.json.encode(value), content_type="application/json", headers=headers)

    async def visits(request: web.Request) -> web.Response:
        entries = await read_json(request.clone(client_max_size=MAX_VISITS_BODY))
        if not isinstance(entries, list):
            raise WaysideError("The body must be a JSON array of visits.")
        receipt = await worker.run(engine.receive, entries, "import" in request.query)
        worker.wake()
        return answer(receipt)

    async def pair(request: web.Request) -> web.Response:
        fields = await read_fields(request)
        code, name = str(fields.get("code", "")), ascii(fields.get("name", "browser")).strip("'")[:100]
        return web.json_response(
            {"token": await worker.run(secrets.redeem, engine.db, code, name, time.time())}
        )

    async def hello(request: web.Request) -> web.Response:
        # With the port in it, a stranger on another port cannot pass the question on.
        challenge = f"{request.url.port} {request.query.get('nonce', '')}"
        proof = secrets.proof(reader, request.query.get("key", ""), challenge)
        return web.json_response({"wayside": version.NUMBER, "proof": proof})

    async def shut_down(_: web.Request) -> web.Response:
        stop()
        return answer({})

    async def state(_: web.Request) -> web.Response:
        # Work moves from the inbox to the engine, so they are read in that order.
        figures = status.read(reader)
        return answer(figures | {"pending": figures["pending"] + await worker.unlearned()})

    async def perform(operation: Operation, request: web.Request) -> web.Response:
        given = {**request.query, **await read_fields(request), **request.match_info}
        await worker.learn_live()
        result = await worker.run(operation, engine, given)
        worker.wake()
        return answer(result)

    guard = guards.guard(lambda token: is_own(token) or secrets.is_token(reader, token, time.time()))
    app = web.Application(middlewares=[guards.errors, guard], client_max_size=MAX_OTHER_BODY)
    app.add_routes([web.post("/api/visits", visits), web.get("/api/status", state)])
    app.add_routes(
        [web.post("/api/pair", pair), web.get("/api/hello", hello), web.post("/api/stop", shut_down)]
    )
    app.add_routes(Setup(worker, profile, reader).routes())
    for (method, path), operation in OPERATIONS.items():
        app.router.add_route(method, path, partial(perform, operation))
    return app


@lru_cache(maxsize=1)
def _version(rules: Rules) -> str:
    return sha256(msgspec.json.encode(rules.as_json())).hexdigest()[:16]
