"""Inspections and their runs."""

import asyncio

from fastapi import APIRouter

from counterfoil.interfaces.api.dependencies import Caller, Key, Paged, Service, Wait
from counterfoil.platform.inspections.models import Inspection, InspectionRun, NewInspection, NewOwner
from counterfoil.platform.models import Page

router = APIRouter(prefix="/inspections", tags=["inspections"])


@router.post("", status_code=201)
def create_inspection(platform: Service, actor: Caller, request: NewInspection, key: Key) -> Inspection:
    return platform.inspections.create(actor, request, key)


@router.get("")
def list_inspections(platform: Service, actor: Caller, paging: Paged, source: str | None = None) -> Page[Inspection]:
    return platform.inspections.page(actor, source, paging)


@router.get("/{name}")
def get_inspection(platform: Service, actor: Caller, name: str) -> Inspection:
    return platform.inspections.get(actor, name)


@router.delete("/{name}")
def remove_inspection(platform: Service, actor: Caller, name: str) -> Inspection:
    return platform.inspections.remove(actor, name)


@router.post("/{name}/pause")
def pause_inspection(platform: Service, actor: Caller, name: str) -> Inspection:
    return platform.inspections.pause(actor, name)


@router.post("/{name}/resume")
def resume_inspection(platform: Service, actor: Caller, name: str) -> Inspection:
    return platform.inspections.resume(actor, name)


@router.post("/{name}/transfer")
def transfer_inspection(platform: Service, actor: Caller, name: str, request: NewOwner) -> Inspection:
    return platform.inspections.transfer(actor, name, request)


@router.post("/{name}/runs", status_code=201)
async def run_inspection(platform: Service, actor: Caller, name: str, key: Key, wait: Wait = 0) -> InspectionRun:
    run = await asyncio.to_thread(platform.inspections.run_now, actor, name, key)
    return await platform.inspections.wait_for_run(actor, name, run, wait)


@router.get("/{name}/runs")
def list_inspection_runs(platform: Service, actor: Caller, name: str, paging: Paged) -> Page[InspectionRun]:
    return platform.inspections.runs(actor, name, paging)


@router.get("/{name}/runs/{id}")
async def get_inspection_run(platform: Service, actor: Caller, name: str, id: str, wait: Wait = 0) -> InspectionRun:
    return await platform.inspections.wait_for_run(actor, name, id, wait)
