"""See what was sent to webhooks, and try one."""

from collections.abc import Iterator
from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.notifications.models import Notification


@dataclass(frozen=True)
class NotificationsClient:
    _http: Transport

    def list(self) -> Iterator[Notification]:
        return self._http.pages(Notification, route("notifications"))

    def test(self, webhook: str) -> Notification:
        return self._http.call(Notification, "POST", route("webhooks", webhook, "test"))
