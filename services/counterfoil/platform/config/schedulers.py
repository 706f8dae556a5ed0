"""The sections of `counterfoil.yaml` for DolphinScheduler and DataArts Studio."""

from typing import TYPE_CHECKING, Annotated, Literal
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator

from counterfoil.platform.config.sections import Expanded, Secret, Section
from counterfoil.platform.models import Name

if TYPE_CHECKING:
    from counterfoil.connectors.schedulers.scheduler import Scheduler


def _known(timezone: str) -> str:
    if timezone not in available_timezones():
        raise ValueError("is not a time zone; give a name such as Asia/Shanghai")
    return timezone


Timezone = Annotated[str, AfterValidator(_known)]


class DolphinConfig(Section):
    kind: Literal["dolphinscheduler"]
    url: Expanded
    token: Secret
    project: int
    """Its code, as in the address of its pages."""
    timezone: Timezone
    """The time zone of the token's user, and of its jobs."""
    worker_timezone: Timezone | None = None
    """The zone of its workers' JVM. Without it, a job is placed so that it is right in both UTC and `timezone`."""
    version: Annotated[Literal["3.2", "3.3"], BeforeValidator(str)] = "3.2"
    tenant: str = "default"
    worker_group: str = "default"
    connections: dict[Name, int] = {}

    def connect(self) -> "Scheduler":
        from counterfoil.connectors.schedulers.dolphin.host import DolphinSettings, dolphin_scheduler

        return dolphin_scheduler(
            DolphinSettings(token=self.token.reveal(), **self.model_dump(exclude={"kind", "token"}))
        )


class DataArtsConnection(Section):
    name: str
    database: str


class DataArtsConfig(Section):
    kind: Literal["dataarts"]
    url: Expanded
    project: Expanded
    workspace: Expanded
    access_key: Secret
    secret_key: Secret
    timezone: Timezone
    """The time zone of its region."""
    connections: dict[Name, DataArtsConnection] = {}

    def connect(self) -> "Scheduler":
        from counterfoil.connectors.schedulers.dataarts.host import DataArtsSettings, dataarts_scheduler
        from counterfoil.connectors.schedulers.dataarts.job import Connection

        connections = {source: Connection(each.name, each.database) for source, each in self.connections.items()}
        place, keys = (self.url, self.project, self.workspace), (self.access_key.reveal(), self.secret_key.reveal())
        return dataarts_scheduler(DataArtsSettings(*place, *keys, self.timezone, connections))
