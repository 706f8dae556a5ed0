"""Ask what a change would break, and have a drifted job mended."""

from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.commands.models import Command
from counterfoil.platform.drift.models import Impact


@dataclass(frozen=True)
class DriftClient:
    _http: Transport

    def impact(self, source: str, column: str) -> Impact:
        """`column` is written `table.column`."""
        return self._http.call(Impact, "GET", route("sources", source, "impact"), column=column)

    def mend(self, job: str, *, run: str | None = None, wait: float = 0, idempotency_key: str | None = None) -> Command:
        """The command delivers a new revision of the job's artifact, and publishes nothing.

        `run` is the id of a failed run to ask about. By default it is the job's last run, if that failed.
        """
        return self._http.call(Command, "POST", route("jobs", job, "mend"), key=idempotency_key, run=run, wait=wait)
