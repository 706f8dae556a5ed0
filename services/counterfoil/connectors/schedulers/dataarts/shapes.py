"""What DataArts Studio holds, as far as it decides what runs."""

from typing import Any

from pydantic import AwareDatetime

from counterfoil.connectors.schedulers.hosted.host import HostResponse


class Property(HostResponse):
    name: str
    value: Any = None


class Node(HostResponse):
    name: str
    type: str
    properties: list[Property] = []
    conditions: list[Any] | None = None
    max_execution_time: int | None = None
    retry_times: int | None = None
    retry_interval: int | None = None
    fail_policy: str | None = None

    def value(self, name: str) -> str:
        return next((str(each.value or "") for each in self.properties if each.name == name), "")


class Cron(HostResponse):
    expression: str
    expression_time_zone: str | None = None
    end_time: str | None = None


class DataArtsSchedule(HostResponse):
    type: str
    cron: Cron | None = None


class DataArtsJob(HostResponse):
    name: str
    nodes: list[Node]
    schedule: DataArtsSchedule
    params: list[Property] | None = None
    empty_running_job: str | None = None
    process_type: str = "BATCH"


class DataArtsScript(HostResponse):
    name: str
    type: str
    content: str
    connection_name: str | None = None
    database: str | None = None
    description: str | None = None


class ListedJob(HostResponse):
    name: str
    status: str


class DataArtsJobList(HostResponse):
    total: int
    jobs: list[ListedJob] = []


class DataArtsInstance(HostResponse):
    job_name: str
    instance_id: int
    status: str
    plan_time: AwareDatetime
    start_time: AwareDatetime | None = None
    end_time: AwareDatetime | None = None
    force_success: bool | None = None
    ignore_success: bool | None = None
    error_message: str | None = None


class Instances(HostResponse):
    total: int
    instances: list[DataArtsInstance] = []
