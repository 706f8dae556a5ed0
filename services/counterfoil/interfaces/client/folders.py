"""Plan and release a folder of SQL files and its jobs."""

from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.folders.models import ExportedWork, FolderRelease, Released
from counterfoil.platform.operations.models import ReleasePlan


@dataclass(frozen=True)
class FoldersClient:
    _http: Transport

    def plan(self, source: str, folder: FolderRelease) -> ReleasePlan:
        """Changes nothing. What blocks the release is in `blocked`."""
        return self._http.call(ReleasePlan, "POST", route("sources", source, "plan"), _fields(folder))

    def release(self, source: str, folder: FolderRelease, *, idempotency_key: str | None = None) -> Released:
        """Raises `Conflict` when something blocks it, or is unconfirmed."""
        path = route("sources", source, "releases")
        return self._http.call(Released, "POST", path, _fields(folder), key=idempotency_key)

    def export(self, source: str) -> ExportedWork:
        """The jobs, declared keys and examples. `artifacts.export_scripts` gives the SQL."""
        return self._http.call(ExportedWork, "GET", route("sources", source, "work"))


def _fields(folder: FolderRelease) -> dict[str, object]:
    return folder.model_dump(mode="json", exclude_unset=True)
