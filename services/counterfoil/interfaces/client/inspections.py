"""Inspections and their runs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.inspections.models import Check, Inspection, InspectionRun


@dataclass(frozen=True)
class InspectionsClient:
    _http: Transport

    def create(
        self,
        source: str,
        name: str,
        cron: str,
        *,
        timezone: str | None = None,
        check: Check | Mapping[str, object] | None = None,
        report: str | None = None,
        idempotency_key: str | None = None,
    ) -> Inspection:
        """Give either `check`, or the request for a recurring `report`."""
        body = {"source": source, "name": name, "cron": cron, "timezone": timezone, "check": check, "report": report}
        return self._http.call(Inspection, "POST", route("inspections"), body, key=idempotency_key)

    def list(self, source: str | None = None) -> Iterator[Inspection]:
        return self._http.pages(Inspection, route("inspections"), source=source)

    def get(self, name: str) -> Inspection:
        return self._http.call(Inspection, "GET", route("inspections", name))

    def runs(self, name: str) -> Iterator[InspectionRun]:
        return self._http.pages(InspectionRun, route("inspections", name, "runs"))

    def get_run(self, name: str, run: str, *, wait: float = 0) -> InspectionRun:
        return self._http.call(InspectionRun, "GET", route("inspections", name, "runs", run), wait=wait)

    def run(self, name: str, *, wait: float = 60, idempotency_key: str | None = None) -> InspectionRun:
        """Run it now, or join the run that is under way."""
        return self._http.call(
            InspectionRun, "POST", route("inspections", name, "runs"), key=idempotency_key, wait=wait
        )

    def pause(self, name: str) -> Inspection:
        return self._http.call(Inspection, "POST", route("inspections", name, "pause"))

    def resume(self, name: str) -> Inspection:
        return self._http.call(Inspection, "POST", route("inspections", name, "resume"))

    def transfer(self, name: str, owner: str) -> Inspection:
        """`owner` is a user or a group."""
        return self._http.call(Inspection, "POST", route("inspections", name, "transfer"), {"owner": owner})

    def remove(self, name: str) -> Inspection:
        return self._http.call(Inspection, "DELETE", route("inspections", name))
