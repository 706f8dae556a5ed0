"""Read runs back. A workflow's state alone proves nothing: it may be a dry run, or have been forced to succeed."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from counterfoil.connectors.schedulers.dolphin.api import Api
from counterfoil.connectors.schedulers.dolphin.shapes import Instance, Listing, Log, TaskInstances, Workflow
from counterfoil.connectors.schedulers.hosted.host import LOST
from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteRun, RunStatus

RECENT = 25
LOG_LINES = 10_000
_ENDED = ("SUCCESS", "FAILURE", "STOP", "PAUSE", "BLOCK")
_QUEUED = ("SUBMITTED_SUCCESS", "SERIAL_WAIT", "WAIT_TO_RUN", "DELAY_EXECUTION")


class Runs:
    def __init__(self, api: Api, timezone: str) -> None:
        self._api = api
        self._zone = ZoneInfo(timezone)
        self._ending = lru_cache(maxsize=10_000)(self._read_ending)

    def of(self, workflow: Workflow, sha256: str | None) -> list[RemoteRun]:
        """`sha256` is that of the workflow's current version."""
        query = {"processDefineCode": workflow.code, "pageNo": 1, "pageSize": RECENT}
        listed = self._api.get(Listing[Instance], "process-instances", **query).total_list
        own = sorted((each for each in listed if each.workflow == workflow.code), key=lambda each: -each.id)
        return [self._view(each, sha256 if each.version == workflow.version else None) for each in own]

    def _view(self, instance: Instance, sha256: str | None) -> RemoteRun:
        tick = instance.schedule_time or instance.start_time
        status: RunStatus = "queued" if instance.state in _QUEUED else "running"
        bizdate = tick.date() - timedelta(days=1) if tick else None
        run = RemoteRun(f"instance_{instance.id}", status, sha256, bizdate, self._moment(instance.start_time))
        if instance.state not in _ENDED:
            return run
        status, rows, error = self._ending(instance)
        return replace(run, status=status, ended_at=self._moment(instance.end_time), rows=rows, error=error)

    def _read_ending(self, instance: Instance) -> tuple[RunStatus, int | None, str | None]:
        if instance.dry_run:
            return "failed", None, "it was a dry run, which executes nothing"
        tries = self._api.get(TaskInstances, f"process-instances/{instance.id}/tasks").task_list
        last = max(tries, key=lambda task: task.id, default=None)
        if last and last.state == instance.state and last.state in ("SUCCESS", "FAILURE"):
            log = self._log(last.id)
            if last.state == "SUCCESS":
                counts = re.findall(r"^.*? pre statement execute update result: (\d{1,15}), for sql", log, re.M)
                return "succeeded", sum(map(int, counts)) if counts and log.count("\n") < LOG_LINES else None, None
            if error := re.search(r"execute sql error: (.*)", log):
                return "unknown" if LOST.search(error[1]) else "failed", None, error[1][:1_000]
        said = f"DolphinScheduler says {instance.state}, and of its task {last.state if last else 'nothing'}"
        return "unknown", None, f"{said}; see its log, and look at the tables"

    def _log(self, task: int) -> str:
        """Empty when its worker has gone, and the log with it."""
        try:
            return self._api.get(Log, "/log/detail", taskInstanceId=task, skipLineNum=0, limit=LOG_LINES).message
        except CannotTell:
            return ""

    def _moment(self, local: datetime | None) -> datetime | None:
        return local and local.replace(tzinfo=self._zone)
