"""Place jobs on DataArts Studio, and tell what it holds."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import count
from zoneinfo import ZoneInfo

from counterfoil.connectors.schedulers.dataarts.api import DataArtsApi
from counterfoil.connectors.schedulers.dataarts.job import (
    Connection,
    check_job,
    job_and_script,
    job_body,
    require_ticks_apart,
    require_within_limits,
    sealed_content,
)
from counterfoil.connectors.schedulers.dataarts.shapes import (
    DataArtsInstance,
    DataArtsJob,
    DataArtsJobList,
    DataArtsScript,
    Instances,
    ListedJob,
)
from counterfoil.connectors.schedulers.hosted.host import LOST, Placed, Placement, Stamp, digest, partway
from counterfoil.connectors.schedulers.hosted.scheduler import HostedScheduler
from counterfoil.connectors.schedulers.scheduler import (
    CannotTell,
    JobDefinition,
    RemoteRun,
    RunStatus,
    SchedulerRefused,
)
from counterfoil.errors import Invalid

PAGE = 100
_HOUR_MS = 3_600_000
_DAY_MS = 24 * _HOUR_MS
_WEEK_MS = 7 * _DAY_MS
_STATUSES: dict[str, RunStatus] = {
    **dict.fromkeys(("waiting", "waiting-confirm"), "queued"),
    **dict.fromkeys(("running", "pause"), "running"),
    **dict.fromkeys(("fail", "freeze", "skip-by-depend"), "failed"),
    "success": "succeeded",
}


@dataclass(frozen=True)
class DataArtsSettings:
    url: str
    project: str
    workspace: str
    access_key: str = field(repr=False)
    secret_key: str = field(repr=False)
    timezone: str
    connections: Mapping[str, Connection] = field(hash=False)


@lru_cache(maxsize=16)
def dataarts_scheduler(settings: DataArtsSettings) -> HostedScheduler:
    return HostedScheduler(DataArts(settings))


class DataArts:
    title = "DataArts Studio"
    expands = re.compile(r"[$#]\{")

    def __init__(self, settings: DataArtsSettings) -> None:
        self.timezone = settings.timezone
        self._connections = settings.connections
        self._api = DataArtsApi(
            settings.url, settings.project, settings.workspace, settings.access_key, settings.secret_key
        )

    def check(self, job: JobDefinition) -> Sequence[str]:
        if (connection := self._connections.get(job.source)) is None:
            advice = "add it under the scheduler's `connections` in counterfoil.yaml"
            raise Invalid("unsupported", f"this DataArts Studio has no connection for {job.source}; {advice}")
        return [f"It runs through the connection {connection.name}, with its privileges.", *check_job(job)]

    def check_placing(self, placement: Placement) -> None:
        require_within_limits(placement.job)
        require_ticks_apart(placement.job)

    def find(self, name: str) -> Placed | None:
        if (job := self._job(name)) is None:
            return None
        scripts = self._scripts(job)
        held = "\n".join(each.model_dump_json() for each in (job, *scripts))
        stamp, content = _stamp_and_content(job, scripts)
        return Placed(stamp, content, digest(held), paused=not self._is_scheduling(name))

    def names(self, containing: str) -> Sequence[str]:
        return [job.name for job in self._listed(containing)]

    def place(self, placement: Placement) -> None:
        if (connection := self._connections.get(placement.job.source)) is None:
            raise SchedulerRefused(
                f"counterfoil.yaml no longer has DataArts Studio's connection {placement.job.source}"
            )
        job, script = job_and_script(placement, connection)
        before = self._job(job.name)
        replaced = [each for each in self._scripts(before) if each.name != script.name] if before else []
        if held := self._script(script.name):
            if held != script:
                self._api.change("update_script", script_name=script.name, body=script.model_dump())
        else:
            self._api.change("create_script", body=script.model_dump())
        if before:
            with self._stopped(job.name):
                self._api.change("update_job", job_name=job.name, body=job_body(job, self.timezone))
        else:
            self._api.change("create_job", body=job_body(job, self.timezone))
        self._discard(replaced)

    def set_paused(self, name: str, paused: bool) -> None:
        if paused:
            return self._api.change("stop_job", job_name=name)
        job = self._api.get(DataArtsJob, "show_job", job_name=name)
        if job.schedule.type != "CRON":  # Starting such a job would run it.
            raise SchedulerRefused(f"{name} has no cron to start; overwrite it with one")
        self._api.change("update_job", job_name=name, body=job_body(job, self.timezone))
        return self._api.change("start_job", job_name=name)

    def start_once(self, name: str) -> None:
        self._api.change("run_once", job_name=name)

    def runs(self, name: str, since: datetime | None = None) -> Sequence[RemoteRun]:
        if (job := self._job(name)) is None:
            return []
        stamp, content = _stamp_and_content(job, self._scripts(job))
        sealed = stamp if stamp and stamp == stamp.sealing(content) else None
        until = int(time.time() + 60) * 1_000
        start = int(since.timestamp() * 1_000) - _DAY_MS if since else until - _WEEK_MS
        own = {each.instance_id: each for each in self._instances(name, start, until) if each.job_name == name}
        return [self._view(own[number], sealed) for number in sorted(own, reverse=True)]

    def delete(self, name: str) -> None:
        scripts = self._scripts(self._api.get(DataArtsJob, "show_job", job_name=name))
        with self._stopped(name):
            self._api.change("delete_job", job_name=name)
        self._discard(scripts)

    def _instances(self, name: str, start: int, end: int) -> list[DataArtsInstance]:
        """The service lists at most a week and a page at once, so a span that holds more is read in halves."""
        if end - start <= _WEEK_MS:
            query = {"job_name": name, "precise_query": True, "min_plan_time": start, "max_plan_time": end}
            found = self._api.get(Instances, "list_job_instances", limit=PAGE, **query)
            if found.total <= PAGE or end - start <= _HOUR_MS:
                return found.instances
        middle = (start + end) // 2
        return self._instances(name, start, middle) + self._instances(name, middle, end)

    def _view(self, instance: DataArtsInstance, stamp: Stamp | None) -> RemoteRun:
        status = _STATUSES.get(instance.status, "unknown")
        error = (instance.error_message or "")[:1_000] or None
        if instance.force_success or instance.ignore_success or (status == "failed" and LOST.search(error or "")):
            status = "unknown"
        if status in ("failed", "unknown") and not error:
            said = "forced to succeed" if instance.status == "success" else instance.status
            error = f"DataArts Studio says {said}; see its log, and look at the tables"
        # For a job that is run at once, the service's clock may be a little behind the one that stamped it.
        is_current = stamp and (stamp.bizdate or instance.plan_time.timestamp() >= stamp.placed_at)
        sha256 = stamp.sha256 if stamp and is_current else None
        bizdate = instance.plan_time.astimezone(ZoneInfo(self.timezone)).date() - timedelta(days=1)
        times = instance.start_time, instance.end_time
        return RemoteRun(f"instance_{instance.instance_id}", status, sha256, bizdate, *times, error=error)

    def _stopped(self, name: str) -> AbstractContextManager[None]:
        if not self._is_scheduling(name):
            return nullcontext()
        self._api.change("stop_job", job_name=name)
        return partway()

    def _discard(self, scripts: Sequence[DataArtsScript]) -> None:
        """A script that no job names runs nowhere, so failing to delete it fails nothing."""
        for script in scripts:
            if Stamp.read(script.description):
                with suppress(CannotTell, SchedulerRefused):
                    self._api.change("delete_script", script_name=script.name)

    def _is_scheduling(self, name: str) -> bool:
        """Only the list has a batch job's status. A job of another kind is not in it, and may be running."""
        return next((job.status not in ("STOPPED", "PAUSED") for job in self._listed(name) if job.name == name), True)

    def _listed(self, containing: str) -> Iterator[ListedJob]:
        for page in count():  # `offset` counts pages.
            found = self._api.get(
                DataArtsJobList, "list_jobs", job_name=containing, job_type="BATCH", limit=PAGE, offset=page
            )
            yield from found.jobs
            if (page + 1) * PAGE >= found.total or not found.jobs:
                return

    def _job(self, name: str) -> DataArtsJob | None:
        if (job := self._api.find(DataArtsJob, "show_job", job_name=name)) and job.name != name:
            raise CannotTell(f"asked for {name}, DataArts Studio answered with another job; check its url")
        return job

    def _scripts(self, job: DataArtsJob) -> list[DataArtsScript]:
        names = dict.fromkeys(filter(None, (node.value("scriptName") for node in job.nodes)))
        return [script for name in names if (script := self._script(name))]

    def _script(self, name: str) -> DataArtsScript | None:
        return self._api.find(DataArtsScript, "show_script", script_name=name)


def _stamp_and_content(job: DataArtsJob, scripts: Sequence[DataArtsScript]) -> tuple[Stamp | None, str]:
    """A job has no description that the API can set, so its script holds the stamp."""
    stamped = next((script for script in scripts if Stamp.read(script.description)), None)
    return Stamp.read(stamped.description) if stamped else None, sealed_content(job, stamped)
