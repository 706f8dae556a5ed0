"""The impact of a change, and mending a job after one."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query

from counterfoil.interfaces.api.dependencies import Caller, Key, Service, Wait
from counterfoil.platform.commands.models import Command
from counterfoil.platform.drift.models import Impact
from counterfoil.platform.models import Name

router = APIRouter(tags=["drift"])

RunId = Annotated[Name | None, Query(description="A failed run to ask about. Default: the last, if it failed.")]


@router.get("/sources/{name}/impact")
def impact(
    platform: Service,
    actor: Caller,
    name: str,
    column: Annotated[str, Query(max_length=1_000, description="As `table.column`.")],
) -> Impact:
    return platform.impacts.of_column(actor, name, column)


@router.post("/jobs/{name}/mend", status_code=201)
async def mend(platform: Service, actor: Caller, name: str, key: Key, run: RunId = None, wait: Wait = 0) -> Command:
    command_id = await asyncio.to_thread(platform.mending.request, actor, name, run, key)
    return await platform.following.settled(actor, command_id, wait)
