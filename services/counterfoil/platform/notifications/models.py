from datetime import datetime
from typing import Literal

from counterfoil.connectors.webhooks import NoticeEvent
from counterfoil.platform.models import View

NotificationStatus = Literal["pending", "delivered", "failed"]


class Notice(View):
    """Names and ids only. Nobody checks a chat's members for grants, so it holds no SQL and no engine's error."""

    event: NoticeEvent
    text: str
    data: dict[str, str]


class Notification(View):
    """One notice on its way to one webhook."""

    id: str
    webhook: str
    notice: Notice
    status: NotificationStatus
    tries: int
    error: str | None
    created_at: datetime
