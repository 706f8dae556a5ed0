"""What only reports have. Their page, history and editor are those of an artifact."""

from fastapi import Response
from fastapi.responses import FileResponse

from counterfoil.interfaces.api.querying import download
from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.templating import url
from counterfoil.interfaces.web.visit import Form, Numbered, Visit
from counterfoil.platform.reports.exports import STYLE
from counterfoil.platform.reports.models import ExportFormat

router = page_router("/reports")


@router.get("/report.css")
def style() -> Response:
    """The one that an exported report holds."""
    return FileResponse(STYLE, headers={"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"})


@router.get("/{id}/export")
def export(visit: Visit, id: str, revision: Numbered = None, format: ExportFormat = "html") -> Response:
    return download(visit.platform.reports.export(visit.actor, id, revision, format))


@router.post("/{id}/hold")
def hold(visit: Visit, _: Form, id: str) -> Response:
    return visit.go(url("artifacts", visit.platform.reports.set_held(visit.actor, id, True).id))


@router.post("/{id}/share")
def share(visit: Visit, _: Form, id: str) -> Response:
    return visit.go(url("artifacts", visit.platform.reports.set_held(visit.actor, id, False).id))
