"""The counterfoil of a job or a run. Its hash covers its bytes, so they are sent as they are."""

from fastapi import APIRouter, Response

from counterfoil.interfaces.api.dependencies import Caller, Service

router = APIRouter(tags=["records"])


@router.get("/jobs/{name}/counterfoil")
def job_record(platform: Service, actor: Caller, name: str) -> Response:
    return Response(platform.records.of_job(actor, name), media_type="application/json")


@router.get("/runs/{id}/counterfoil")
def run_record(platform: Service, actor: Caller, id: str) -> Response:
    return Response(platform.records.of_run(actor, id), media_type="application/json")
