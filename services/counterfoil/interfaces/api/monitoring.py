"""What a load balancer and Prometheus ask, and the measure of each request."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.platform.backlog import Backlog
from counterfoil.platform.telemetry import measures

METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
PROBES = "/health", "/metrics"

router = APIRouter(tags=["monitoring"])


@router.get("/health")
def health(platform: Service) -> dict[str, str]:
    with platform.store.read():
        return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics(platform: Service, _: Caller) -> Response:
    """For any valid token. They name no user, source or job, so a scraper needs only a viewer's, with no grant."""
    text = generate_latest(measures.registry) + generate_latest(Backlog(platform.store))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


class Measured:
    """A request is named by its route's pattern. Its path and query can hold anything, and are never recorded."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in PROBES:
            return await self._app(scope, receive, send)
        method = scope["method"] if scope["method"] in METHODS else "_OTHER"
        with measures.request(Headers(scope=scope).get("traceparent"), method=method) as seen:

            async def noting_status(message: Message) -> None:
                if message["type"] == "http.response.start":
                    status = seen.details["http.response.status_code"] = message["status"]
                    seen.outcome, seen.failed = str(status), status >= 500
                await send(message)

            try:
                return await self._app(scope, receive, noting_status)
            except Exception:
                seen.fail("500")
                raise
            finally:
                seen.labels["route"] = _pattern(scope)


def _pattern(scope: Scope) -> str:
    """A route knows its own pattern, and not the prefix that it was included under."""
    pattern: str = getattr(scope.get("route"), "path", "")
    return f"/v1{pattern}" if pattern and scope["path"].startswith("/v1/") else pattern
