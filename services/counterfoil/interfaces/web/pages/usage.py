"""Usage and failure reasons, by user and model."""

from datetime import timedelta
from typing import Annotated

from fastapi import Query, Response

from counterfoil.interfaces.web.routing import page_router
from counterfoil.interfaces.web.visit import Visit
from counterfoil.platform.store.columns import now
from counterfoil.platform.usage.usage import DEFAULT_DAYS

router = page_router("/usage")


@router.get("")
def usage(visit: Visit, days: Annotated[int, Query(ge=1, le=3_660)] = DEFAULT_DAYS) -> Response:
    today = now().date()
    report = visit.platform.usage.report(visit.actor, today - timedelta(days - 1), today)
    return visit.render("usage.html", report=report, days=days)
