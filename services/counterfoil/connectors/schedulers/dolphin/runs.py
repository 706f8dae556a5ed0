"""Read runs back. A workflow's state alone proves nothing: it may be a dry run, or have been forced to succeed."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from counterfoil.connectors.schedulers.dolphin.api import DolphinApi
from counterfoil.connectors.schedulers.dolphin.shapes import DolphinInstance, DolphinPage, DolphinTaskInstance, Workflow
from counterfoil.connectors.schedulers.dolphin.task import BIZDATE_COLUMN
from counterfoil.connectors.schedulers.history import RECENT, newest_since
from counterfoil.connectors.schedulers.hosted.host import LOST
from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteRun, RunStatus

_ENDED = ("SUCCESS", "FAILURE", "STOP", "PAUSE", "BLOCK")
_QUEUED = ("SUBMITTED_SUCCESS", "SERIAL_WAIT", "WAIT_TO_RUN", "DELAY_EXECUTION")
_ROWS = re.compile(
    r"^.*? pre statement execute update result: (\d{1,15}), for sql:(?:\s|--.*|/\*(?s:.*?)\*/)*((?i:DELETE)\b)?",
    re.MULTILINE,
)
_ERROR = re.compile(r"execute sql error: (.*)")
_DAY_LOADED = re.compile(rf"main statement execute query, for sql: SELECT\s+'([\d-]{{10}})'\s+AS\s+{BIZDATE_COLUMN}")


class DolphinRuns:
    def __init__(self, api: DolphinApi, timezone: str) -> None:
        self._api = api
        self._zone = ZoneInfo(timezone)
        self._ending = lru_cache(maxsize=10_000)(self._read_ending)

    def of(self, workflow: Workflow, sha256: str | None, since: datetime | None = None) -> list[RemoteRun]:
        """`sha256` is that of the workflow's current version."""

        def read_page(number: int) -> list[DolphinInstance]:
            query = {"processDefineCode": workflow.code, "pageNo": number + 1, "pageSize": RECENT}
            return self._api.get(DolphinPage[DolphinInstance], "process-instances", **query).total_list

        listed = newest_since(read_page, lambda each: self._moment(each.start_time), since)
        own = sorted((each for each in listed if each.workflow == workflow.code), key=lambda each: -each.id)
        return [self._view(each, sha256 if each.version == workflow.version else None) for each in own]

    def _view(self, instance: DolphinInstance, sha256: str | None) -> RemoteRun:
        tick = instance.schedule_time or instance.start_time
        status: RunStatus = "queued" if instance.state in _QUEUED else "running"
        bizdate = tick.date() - timedelta(days=1) if tick else None
        run = RemoteRun(f"instance_{instance.id}", status, sha256, bizdate, self._moment(instance.start_time))
        if instance.state not in _ENDED:
            return run
        return replace(self._ending(instance, run), ended_at=self._moment(instance.end_time))

    def _read_ending(self, instance: DolphinInstance, run: RemoteRun) -> RemoteRun:
        if instance.dry_run:
            return replace(run, status="failed", error="it was a dry run, which executes nothing")
        query = {"processInstanceId": instance.id, "pageNo": 1, "pageSize": 100}
        # Unlike the instance's own list of tasks, this one has those that were replaced by another try.
        listed = self._api.get(DolphinPage[DolphinTaskInstance], "task-instances", **query).total_list
        tries = sorted(listed, key=lambda task: task.id)
        run, last = replace(run, tries=len(tries)), tries[-1].state if tries else "nothing"
        if any(self._ending_of(task, run).status != "failed" for task in tries[:-1]):
            cause = "DolphinScheduler ran the task again after a try that may have committed"
            return replace(run, status="unknown", error=f"{cause}; look in the tables for rows that were loaded twice")
        if last == instance.state:
            return self._ending_of(tries[-1], run)
        return _unexplained(run, f"{instance.state}, and of its task {last}")

    def _ending_of(self, task: DolphinTaskInstance, run: RemoteRun) -> RemoteRun:
        log = self._log(task.id) if task.state in ("SUCCESS", "FAILURE") else ""
        if task.state == "SUCCESS":
            if (loaded := _DAY_LOADED.search(log)) and loaded[1] != str(run.bizdate):
                cause = f"its worker took {loaded[1]} for the bizdate {run.bizdate}, and committed that"
                advice = "set worker_timezone to the zone of the workers' JVM, overwrite the job, and look at both days"
                return replace(run, status="unknown", error=f"{cause}; {advice}")
            return replace(run, status="succeeded", rows=_rows_in(log))
        if error := _ERROR.search(log):
            return replace(run, status="unknown" if LOST.search(error[1]) else "failed", error=error[1][:1_000])
        return _unexplained(run, task.state)

    def _log(self, task: int) -> str:
        """The whole file, since a page of it ends at 64 KB. It is empty when its worker has gone."""
        try:
            return self._api.download("/log/download-log", taskInstanceId=task)
        except CannotTell:
            return ""

    def _moment(self, local: datetime | None) -> datetime | None:
        return local and local.replace(tzinfo=self._zone)


def _rows_in(log: str) -> int | None:
    """The rows that a run wrote or, if its SQL only deletes, those that it deleted."""
    statements = _ROWS.findall(log)
    counts = [count for count, deletes in statements if not deletes] or [count for count, _ in statements]
    return sum(map(int, counts)) if counts else None


def _unexplained(run: RemoteRun, said: str) -> RemoteRun:
    return replace(run, status="unknown", error=f"DolphinScheduler says {said}; see its log, and look at the tables")
