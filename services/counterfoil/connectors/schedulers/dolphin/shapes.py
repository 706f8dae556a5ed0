"""What DolphinScheduler holds, as far as it decides what runs."""

from typing import Any, Generic, Literal, TypeVar

from pydantic import AliasChoices, Field, NaiveDatetime

from counterfoil.connectors.schedulers.hosted.host import HostResponse

T = TypeVar("T")
Release = Literal["ONLINE", "OFFLINE"]


def _renamed(name: str) -> Any:
    return Field(validation_alias=AliasChoices(f"process{name}", f"workflow{name}"))


def _sealed_once_set() -> Any:
    """Declares a field that format 1 lacks, so that older seals still hold. DolphinScheduler gives 0 for none."""
    return Field(None, exclude_if=lambda value: not value)


class DolphinPage(HostResponse, Generic[T]):
    total_list: list[T]
    total_page: int


class SqlParams(HostResponse):
    type: str | None = None
    datasource: int | None = None
    sql: str | None = None
    sql_type: int | str | None = None
    pre_statements: list[str] = []
    post_statements: list[str] = []
    local_params: list[Any] = []
    limit: int | None = _sealed_once_set()


class Task(HostResponse):
    task_type: str
    task_params: SqlParams
    flag: str = "YES"
    is_cache: str | None = "NO"
    worker_group: str | None = None
    fail_retry_times: int = 0
    fail_retry_interval: int = 0
    timeout_flag: str = "OPEN"
    timeout_notify_strategy: str | None = "FAILED"
    timeout: int = 0
    delay_time: int = 0
    task_group_id: int | None = _sealed_once_set()


class Workflow(HostResponse):
    code: int
    name: str
    version: int
    release_state: Release
    description: str | None = None
    execution_type: str | None = None


class Graph(HostResponse):
    workflow: Workflow = _renamed("Definition")
    task_definition_list: list[Task]


class DolphinSchedule(HostResponse):
    id: int
    workflow: int = _renamed("DefinitionCode")
    crontab: str
    timezone_id: str | None
    release_state: Release


class DolphinInstance(HostResponse):
    id: int
    workflow: int = _renamed("DefinitionCode")
    version: int = _renamed("DefinitionVersion")
    state: str
    dry_run: int = 0
    schedule_time: NaiveDatetime | None = None
    start_time: NaiveDatetime | None = None
    end_time: NaiveDatetime | None = None


class DolphinTaskInstance(HostResponse):
    id: int
    state: str


class TaskGroup(HostResponse):
    id: int
    name: str
