"""Business memory."""

from fastapi import APIRouter

from counterfoil.interfaces.api.dependencies import Caller, Key, Paged, Service
from counterfoil.platform.memory.models import Memory, MemoryDecision, MemoryEdit, NewMemory, Status
from counterfoil.platform.models import Page

router = APIRouter(tags=["memory"])


@router.post("/sources/{name}/memories", status_code=201)
def add_memory(platform: Service, actor: Caller, name: str, request: NewMemory, key: Key) -> Memory:
    return platform.memories.add(actor, name, request, key)


@router.get("/sources/{name}/memories")
def list_memories(
    platform: Service, actor: Caller, name: str, paging: Paged, status: Status | None = None, q: str = ""
) -> Page[Memory]:
    return platform.memories.page(actor, name, status, q, paging)


@router.get("/memories/{id}")
def get_memory(platform: Service, actor: Caller, id: str) -> Memory:
    return platform.memories.get(actor, id)


@router.patch("/memories/{id}")
def edit_memory(platform: Service, actor: Caller, id: str, request: MemoryEdit) -> Memory:
    return platform.memories.edit(actor, id, request)


@router.get("/memories/{id}/versions")
def list_memory_versions(platform: Service, actor: Caller, id: str, paging: Paged) -> Page[Memory]:
    return platform.memories.history(actor, id, paging)


@router.post("/memories/{id}/accept")
def accept_memory(platform: Service, actor: Caller, id: str, request: MemoryDecision | None = None) -> Memory:
    return platform.memories.accept(actor, id, request or MemoryDecision())


@router.post("/memories/{id}/retire")
def retire_memory(platform: Service, actor: Caller, id: str, request: MemoryDecision | None = None) -> Memory:
    return platform.memories.retire(actor, id, request or MemoryDecision())
