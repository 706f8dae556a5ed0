"""Reports and charts. A report is revised, listed and compared under /artifacts, like any other."""

from fastapi import APIRouter, Response

from counterfoil.interfaces.api.dependencies import Caller, Key, Numbered, Service
from counterfoil.interfaces.api.querying import download
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.reports.models import CitedResult, ExportFormat, FilledReport, NewChart, NewReport

router = APIRouter(tags=["reports"])


@router.post("/charts", status_code=201)
def make_chart(platform: Service, actor: Caller, request: NewChart, key: Key) -> CitedResult:
    return platform.reports.make_chart(actor, request, key)


@router.post("/reports", status_code=201)
def create_report(platform: Service, actor: Caller, request: NewReport, key: Key) -> Revision:
    return platform.reports.create(actor, request, key)


@router.get("/reports/{id}")
def get_report(platform: Service, actor: Caller, id: str, revision: Numbered = None) -> FilledReport:
    return platform.reports.open(actor, id, revision).filled()


@router.get("/reports/{id}/export")
def export_report(
    platform: Service, actor: Caller, id: str, revision: Numbered = None, format: ExportFormat = "html"
) -> Response:
    return download(platform.reports.export(actor, id, revision, format))


@router.post("/reports/{id}/hold")
def hold_report(platform: Service, actor: Caller, id: str) -> Artifact:
    return platform.reports.set_held(actor, id, True)


@router.post("/reports/{id}/share")
def share_report(platform: Service, actor: Caller, id: str) -> Artifact:
    return platform.reports.set_held(actor, id, False)
