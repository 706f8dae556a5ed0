"""Usage and failure reasons."""

from dataclasses import dataclass
from datetime import date

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.usage.models import UsageReport


@dataclass(frozen=True)
class UsageClient:
    _http: Transport

    def report(self, *, since: date | None = None, until: date | None = None, user: str | None = None) -> UsageReport:
        """Report usage by user and model, by default for the last 30 days. Only an admin sees other users."""
        return self._http.call(UsageReport, "GET", route("usage"), since=since, until=until, user=user)
