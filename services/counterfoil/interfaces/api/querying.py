"""Read-only queries, and their stored results."""

from urllib.parse import quote

from fastapi import APIRouter, Response

from counterfoil.interfaces.api.dependencies import Caller, Paged, Service
from counterfoil.platform.models import Page
from counterfoil.platform.querying.models import ExportFormat, NewQuery, QueryResult, ResultSummary
from counterfoil.platform.querying.results import Export

router = APIRouter(tags=["queries"])


@router.post("/sources/{name}/query")
def query(platform: Service, actor: Caller, name: str, request: NewQuery) -> QueryResult:
    return platform.queries.query(actor, name, request)


@router.get("/results")
def list_results(platform: Service, actor: Caller, paging: Paged, source: str | None = None) -> Page[ResultSummary]:
    return platform.results.page(actor, source, paging)


@router.get("/results/{id}")
def get_result(platform: Service, actor: Caller, id: str) -> QueryResult:
    return platform.results.get(actor, id)


@router.get("/results/{id}/export")
def export_result(platform: Service, actor: Caller, id: str, format: ExportFormat = "csv") -> Response:
    return download(platform.results.export(actor, id, format))


def download(export: Export) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(export.filename, safe='')}"
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(export.content, media_type=export.media_type, headers=headers)
