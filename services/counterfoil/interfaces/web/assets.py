"""The stylesheets, scripts and mark. Their address changes with their content, so browsers may keep them for good."""

import hashlib
from pathlib import Path

from fastapi import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_FOLDER = Path(__file__).with_name("static")
_CONTENT = b"".join(file.read_bytes() for file in sorted(_FOLDER.iterdir()))
ADDRESS = f"/static/{hashlib.sha256(_CONTENT).hexdigest()[:12]}"


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_FOLDER)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update({"Cache-Control": "max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"})
        return response
