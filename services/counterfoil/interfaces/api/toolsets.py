"""The toolsets that the caller is granted."""

from fastapi import APIRouter

from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.platform.models import Page
from counterfoil.platform.toolsets.models import ToolsetSummary

router = APIRouter(tags=["tools"])


@router.get("/toolsets")
def list_toolsets(platform: Service, actor: Caller) -> Page[ToolsetSummary]:
    return Page(items=platform.toolsets.summaries(actor))
