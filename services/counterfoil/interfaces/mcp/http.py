"""`/mcp`. It keeps no session, so each request is authenticated afresh and any API process can answer it."""

from functools import partial

from fastapi import APIRouter, Response
from starlette.types import Receive, Scope, Send

from counterfoil.bootstrap import Platform
from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.interfaces.api.limits import MAX_BODY
from counterfoil.platform.access.actor import Actor

router = APIRouter(include_in_schema=False)


@router.post("/mcp")
async def exchange(platform: Service, actor: Caller) -> Response:
    return _Exchange(platform, actor)


@router.api_route("/mcp", methods=["GET", "DELETE"])
async def no_session(_: Caller) -> Response:
    return Response(status_code=405, headers={"Allow": "POST"})


class _Exchange(Response):
    """Hands the connection, with its body unread, to MCP's transport."""

    def __init__(self, platform: Platform, actor: Actor) -> None:
        super().__init__()
        self._tools = platform.toolbox.descriptions
        self._call = partial(platform.toolbox.call, actor)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from counterfoil.interfaces.mcp.server import create_server

        server = create_server(self._tools, self._call)
        transport = StreamableHTTPSessionManager(
            server, stateless=True, json_response=True, max_request_body_size=MAX_BODY
        )
        async with transport.run():
            await transport.handle_request(scope, receive, send)
