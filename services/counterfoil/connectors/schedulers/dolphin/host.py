"""Place workflows on DolphinScheduler, and tell what it holds."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import count
from zoneinfo import ZoneInfo

from counterfoil.connectors.schedulers.dolphin.api import DolphinApi, Version
from counterfoil.connectors.schedulers.dolphin.days import require_a_tick_each_day
from counterfoil.connectors.schedulers.dolphin.runs import DolphinRuns
from counterfoil.connectors.schedulers.dolphin.shapes import (
    DolphinPage,
    DolphinSchedule,
    Graph,
    Release,
    Task,
    TaskGroup,
    Workflow,
)
from counterfoil.connectors.schedulers.dolphin.task import check_task, sql_params, sql_task
from counterfoil.connectors.schedulers.hosted.host import Placed, Placement, Stamp, digest, partway
from counterfoil.connectors.schedulers.hosted.quartz import quartz
from counterfoil.connectors.schedulers.hosted.scheduler import HostedScheduler
from counterfoil.connectors.schedulers.scheduler import CannotTell, JobDefinition, RemoteRun, SchedulerRefused
from counterfoil.errors import Invalid

_ONE_AT_A_TIME = "SERIAL_WAIT"


@dataclass(frozen=True)
class DolphinSettings:
    url: str
    token: str = field(repr=False)
    project: int
    version: Version
    timezone: str
    worker_timezone: str | None
    tenant: str
    worker_group: str
    connections: Mapping[str, int] = field(hash=False)
    """DolphinScheduler's datasource id for each source."""


@lru_cache(maxsize=16)
def dolphin_scheduler(settings: DolphinSettings) -> HostedScheduler:
    return HostedScheduler(Dolphin(settings))


class Dolphin:
    title = "DolphinScheduler"
    expands = re.compile(r"[$!]\{|\$\[")

    def __init__(self, settings: DolphinSettings) -> None:
        self.timezone = settings.timezone
        self._settings = settings
        self._api = DolphinApi(settings.url, settings.token, settings.project, settings.version)
        self._runs = DolphinRuns(self._api, settings.timezone)
        self._how_to_run = {
            "failureStrategy": "END",
            "warningType": "NONE",
            "processInstancePriority": "MEDIUM",
            "workerGroup": settings.worker_group,
            "tenantCode": settings.tenant,
        }

    def check(self, job: JobDefinition) -> Sequence[str]:
        if (datasource := self._settings.connections.get(job.source)) is None:
            advice = "add its id under the scheduler's `connections` in counterfoil.yaml"
            raise Invalid("unsupported", f"this DolphinScheduler has no datasource for {job.source}; {advice}")
        return [f"It runs through DolphinScheduler's datasource {datasource}, with its privileges.", *check_task(job)]

    def check_placing(self, placement: Placement) -> None:
        if placement.job.cron:
            require_a_tick_each_day(placement.job)
        sql_params(placement, 0, self._settings.worker_timezone)

    def find(self, name: str) -> Placed | None:
        return self._placed(graph) if (graph := self._graph(name)) else None

    def names(self, containing: str) -> Sequence[str]:
        names: list[str] = []
        for page in count(1):
            found = self._api.get(
                DolphinPage[Workflow], "process-definition", searchVal=containing, pageNo=page, pageSize=100
            )
            names += (workflow.name for workflow in found.total_list)
            if page >= found.total_page or not found.total_list:
                break
        return names

    def place(self, placement: Placement) -> None:
        job = placement.job
        form = self._form(placement)
        if before := self._graph(job.name):
            with self._offline(before.workflow):
                self._api.change("PUT", f"process-definition/{before.workflow.code}", releaseState="OFFLINE", **form)
        else:
            self._api.change("POST", "process-definition", **form)
        with partway():
            self._set_schedule(self._workflow(job.name), job)

    def set_paused(self, name: str, paused: bool) -> None:
        workflow = self._workflow(name)
        if (schedule := self._schedule(workflow)) is None:
            raise SchedulerRefused(f"{name} has no cron to start; overwrite it with one")
        if not paused:
            self._release(workflow, "ONLINE")
        # It moves a start time that has passed to the present, so no past tick fires.
        self._api.change("POST", f"schedules/{schedule.id}/{'offline' if paused else 'online'}")

    def start_once(self, name: str) -> None:
        self._release(workflow := self._workflow(name), "ONLINE")
        start: dict[str, str | int] = {"processDefinitionCode": workflow.code, "version": workflow.version}
        start |= {"scheduleTime": "", "execType": "START_PROCESS", "dryRun": 0, **self._how_to_run}
        self._api.change("POST", "executors/start-process-instance", **start)

    def runs(self, name: str, since: datetime | None = None) -> Sequence[RemoteRun]:
        if (graph := self._graph(name)) is None:
            return []
        stamp = self._placed(graph).sealed
        return self._runs.of(graph.workflow, stamp.sha256 if stamp else None, since)

    def delete(self, name: str) -> None:
        with self._offline(workflow := self._workflow(name)):
            self._api.change("DELETE", f"process-definition/{workflow.code}")

    def _placed(self, graph: Graph) -> Placed:
        workflow, schedule = graph.workflow, self._schedule(graph.workflow)
        timing = (schedule.crontab, schedule.timezone_id) if schedule else None
        content = _content(graph.task_definition_list, workflow.execution_type, timing)
        is_online = workflow.release_state == "ONLINE"
        return Placed(
            Stamp.read(workflow.description),
            content,
            digest(f"{workflow.code} {workflow.version} {workflow.description} {content}"),
            paused=not (is_online and schedule and schedule.release_state == "ONLINE"),
            may_have_started=is_online or bool(self._runs.of(workflow, None)),
        )

    def _form(self, placement: Placement) -> dict[str, str | int]:
        job = placement.job
        if (datasource := self._settings.connections.get(job.source)) is None:
            raise SchedulerRefused(f"counterfoil.yaml no longer gives DolphinScheduler a datasource for {job.source}")
        params = sql_params(placement, datasource, self._settings.worker_timezone)
        task = sql_task(job, params, self._settings.worker_group, self._task_group(placement.lock))
        content = _content([task], _ONE_AT_A_TIME, (quartz(job.cron), job.timezone) if job.cron else None)
        if not (codes := self._api.get(list[int], "task-definition/gen-task-codes", genNum=1)):
            raise CannotTell("DolphinScheduler gave no task code; check its url and version")
        identity = {"code": codes[0], "name": "sql", "taskPriority": "MEDIUM", "environmentCode": -1}
        edge = {"name": "", "preTaskCode": 0, "preTaskVersion": 0, "postTaskCode": codes[0], "postTaskVersion": 0}
        return {
            "name": job.name,
            "description": str(placement.stamp.sealing(content)),
            "executionType": _ONE_AT_A_TIME,
            "globalParams": "[]",
            "locations": json.dumps([{"taskCode": codes[0], "x": 100, "y": 100}]),
            "taskDefinitionJson": json.dumps([identity | task.model_dump()]),
            "taskRelationJson": json.dumps([edge | {"conditionType": "NONE", "conditionParams": {}}]),
        }

    def _task_group(self, lock: str) -> int:
        """Its one slot keeps a job's ticks and one-off workflows apart. Version 3.3 ignores SERIAL_WAIT."""
        name = f"counterfoil_{digest(f'{self._settings.project} {lock}')[:32]}"

        def find() -> int | None:
            groups = self._api.get(DolphinPage[TaskGroup], "/task-group/list-paging", name=name, pageNo=1, pageSize=10)
            return min((group.id for group in groups.total_list if group.name == name), default=None)

        if group := find():
            return group
        purpose = f"Keeps the runs of {lock} from overlapping."
        self._api.change(
            "POST",
            "/task-group/create",
            name=name,
            projectCode=self._settings.project,
            description=purpose,
            groupSize=1,
        )
        if group := find():
            return group
        raise SchedulerRefused("DolphinScheduler does not list the job's task group; let the token's user see it")

    def _set_schedule(self, workflow: Workflow, job: JobDefinition) -> None:
        if before := self._schedule(workflow):
            self._api.change("DELETE", f"schedules/{before.id}")
        if job.cron:
            self._release(workflow, "ONLINE")  # Only an online workflow takes a schedule, which starts offline.
            period = {"startTime": f"{datetime.now(ZoneInfo(job.timezone)):%F %T}", "endTime": "2200-01-01 00:00:00"}
            timing = json.dumps(period | {"crontab": quartz(job.cron) + " *", "timezoneId": job.timezone})
            self._api.change(
                "POST", "schedules", processDefinitionCode=workflow.code, schedule=timing, **self._how_to_run
            )

    def _offline(self, workflow: Workflow) -> AbstractContextManager[None]:
        """Only an offline workflow can be edited or deleted. Its schedule goes offline with it."""
        if workflow.release_state == "OFFLINE":
            return nullcontext()
        self._release(workflow, "OFFLINE")
        return partway()

    def _release(self, workflow: Workflow, state: Release) -> None:
        if workflow.release_state != state:
            self._api.change(
                "POST", f"process-definition/{workflow.code}/release", name=workflow.name, releaseState=state
            )

    def _graph(self, name: str) -> Graph | None:
        graph = self._api.find(Graph, "process-definition/query-by-name", name=name)
        if graph and graph.workflow.name != name:  # On MySQL it ignores case.
            raise SchedulerRefused(
                f"DolphinScheduler takes {name} for its workflow {graph.workflow.name}; rename the job"
            )
        return graph

    def _workflow(self, name: str) -> Workflow:
        if (graph := self._graph(name)) is None:
            raise SchedulerRefused(f"DolphinScheduler has no workflow {name}; publish the job again")
        return graph.workflow

    def _schedule(self, workflow: Workflow) -> DolphinSchedule | None:
        found = self._api.get(
            DolphinPage[DolphinSchedule], "schedules", processDefinitionCode=workflow.code, pageNo=1, pageSize=10
        )
        return next((schedule for schedule in found.total_list if schedule.workflow == workflow.code), None)


def _content(tasks: Sequence[Task], execution: str | None, timing: tuple[str, str | None] | None) -> str:
    crontab, zone = timing or ("", "")
    return json.dumps([[task.model_dump() for task in tasks], execution, crontab.removesuffix(" *"), zone])
