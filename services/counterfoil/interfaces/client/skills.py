"""See the server's skills."""

from collections.abc import Iterator
from dataclasses import dataclass

from counterfoil.interfaces.client.transport import Transport, route
from counterfoil.platform.skills.models import SkillEntry


@dataclass(frozen=True)
class SkillsClient:
    _http: Transport

    def list(self) -> Iterator[SkillEntry]:
        return self._http.pages(SkillEntry, route("skills"))
