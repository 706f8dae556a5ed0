"""The toolsets that the visitor is granted, and their tools."""

from fastapi import Response

from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.visit import Visit

router = page_router()

MOST_LISTED = 200


@router.get("/tools")
def tools(visit: Visit, q: str = "", toolset: str = "") -> Response:
    toolsets = visit.platform.toolsets
    found = toolsets.descriptions(visit.actor, toolset, q.strip())
    listed = {"tools": found[:MOST_LISTED], "unlisted": len(found[MOST_LISTED:])}
    return visit.render("tools.html", toolsets=toolsets.summaries(visit.actor), q=q, **listed)
