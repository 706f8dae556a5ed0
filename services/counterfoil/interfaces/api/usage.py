"""Usage and failure reasons."""

from datetime import date

from fastapi import APIRouter

from counterfoil.interfaces.api.dependencies import Caller, Service
from counterfoil.platform.usage.models import UsageReport

router = APIRouter(tags=["usage"])


@router.get("/usage")
def usage(
    platform: Service, actor: Caller, since: date | None = None, until: date | None = None, user: str | None = None
) -> UsageReport:
    """By user and model, for the last 30 days unless told otherwise. Only an admin sees other users."""
    return platform.usage.report(actor, since, until, user)
