"""Reading the body of a request."""

import json
from typing import Any

from aiohttp import web

from wayside.errors import WaysideError


async def read_json(request: web.Request) -> object:
    try:
        return json.loads(await request.read())
    except (ValueError, RecursionError, web.RequestPayloadError) as error:
        raise WaysideError(f"The body is not JSON: {error}") from error


async def read_fields(request: web.Request) -> dict[str, Any]:
    fields = await read_json(request) if request.body_exists else {}
    if not isinstance(fields, dict):
        raise WaysideError("The body must be a JSON object.")
    return fields
