"""Notifications, for admins."""

from fastapi import APIRouter

from counterfoil.interfaces.api.dependencies import Caller, Paged, Service
from counterfoil.platform.models import Page
from counterfoil.platform.notifications.models import Notification

router = APIRouter(tags=["notifications"])


@router.get("/notifications")
def list_notifications(platform: Service, actor: Caller, paging: Paged) -> Page[Notification]:
    return platform.notifications.page(actor, paging)


@router.post("/webhooks/{name}/test")
def test_webhook(platform: Service, actor: Caller, name: str) -> Notification:
    return platform.notifications.test(actor, name)
