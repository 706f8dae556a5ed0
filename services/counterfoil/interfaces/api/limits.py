"""Refuse a request that is too large or cannot be stored, before any work is done on it."""

import re

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from counterfoil.connectors.files.models import MAX_FILE_SIZE
from counterfoil.interfaces.api.problems import problem
from counterfoil.sql.ddl.dump import MAX_DUMP_SIZE

MAX_BODY = 8 * 2**20
MAX_FOLDER = 32 * 2**20
_FOLDER = re.compile(r"/v1/sources/[^/]+/(plan|releases)")
UPLOADS = {"ddl": MAX_DUMP_SIZE, "files": MAX_FILE_SIZE}


class RequestLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = MAX_FOLDER if _FOLDER.fullmatch(scope["path"]) else UPLOADS.get(_uploaded(scope), MAX_BODY)
        too_large = f"the body is larger than {limit // 2**20} MiB; send it in parts"
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await problem(413, "too_large", too_large)(scope, receive, send)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            return await problem(422, "invalid_request", "the URL holds a NUL character")(scope, receive, send)
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                # FastAPI turns any other exception raised while it reads a body into a 400.
                raise HTTPException(413, too_large)
            return message

        return await self._app(scope, counted, send)


def _uploaded(scope: Scope) -> str:
    """An upload's route reads the body itself, and only once the caller is known to be allowed."""
    parts: list[str] = scope["path"].removeprefix("/v1").split("/")
    return "".join(parts[3:4]) if scope["method"] == "PUT" and parts[1:2] == ["sources"] else ""
