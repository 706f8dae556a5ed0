"""The screenshots of the web agent's steps."""

from fastapi import Response

from counterfoil.interfaces.web.browser import HEADERS
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.visit import Visit

router = page_router()


@router.get("/screenshots/{id}")
def screenshot(visit: Visit, id: str) -> Response:
    return Response(visit.platform.browsing_records.screenshot(visit.actor, id), 200, HEADERS, "image/jpeg")
