"""Plan and release a folder, and export what one holds besides SQL."""

import asyncio

from fastapi import APIRouter

from counterfoil.interfaces.api.dependencies import Caller, Key, Service, Wait
from counterfoil.platform.folders.models import ExportedWork, FolderRelease, Released
from counterfoil.platform.operations.models import ReleasePlan

router = APIRouter(tags=["publishing"])


@router.post("/sources/{name}/plan")
async def plan_folder(platform: Service, actor: Caller, name: str, request: FolderRelease) -> ReleasePlan:
    return await asyncio.to_thread(platform.folders.plan, actor, name, request)


@router.post("/sources/{name}/releases")
async def release_folder(
    platform: Service, actor: Caller, name: str, request: FolderRelease, key: Key, wait: Wait = 0
) -> Released:
    operation_id, gone = await asyncio.to_thread(platform.folders.release, actor, name, request, key)
    operation = await platform.operations.settled(actor, operation_id, wait) if operation_id else None
    return Released.model_validate({"operation": operation, "gone": gone})


@router.get("/sources/{name}/work")
def export_work(platform: Service, actor: Caller, name: str) -> ExportedWork:
    return platform.folders.export(actor, name)
