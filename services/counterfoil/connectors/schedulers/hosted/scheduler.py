"""Jobs on a scheduler that has no idempotency key and cannot verify a hash.

A run that is asked for becomes a one-off job, named after the request, whose SQL has every value filled in. It is read
back before it starts. Its name makes asking twice harmless, and the job itself stays paused.
"""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from counterfoil.connectors.schedulers.hosted.host import Host, Placed, Placement, Stamp, partway
from counterfoil.connectors.schedulers.hosted.quartz import quartz
from counterfoil.connectors.schedulers.hosted.statements import Part, spelt, statements_of
from counterfoil.connectors.schedulers.scheduler import (
    CannotTell,
    JobDefinition,
    RemoteJob,
    RemoteRun,
    RunRequest,
    SchedulerRefused,
)
from counterfoil.errors import Invalid
from counterfoil.sql.script import SAMPLE_BIZDATE

ONE_OFF = "__run_"
ONE_OFFS_KEPT = 30
SECONDS_TO_APPEAR = 600
_UNFINISHED = ("queued", "running")


class HostedScheduler:
    def __init__(self, host: Host) -> None:
        self._host = host

    def check(self, job: JobDefinition) -> Sequence[str]:
        title = self._host.title
        if not re.fullmatch(r"[A-Za-z0-9\u4e00-\u9fff_.-]{1,90}", job.name) or ONE_OFF in job.name:
            rule = f"holds at most 90 Latin or Chinese letters, digits, _, - and dots, and no {ONE_OFF}"
            raise Invalid("unsupported", f"on {title} a job's name {rule}; choose another")
        if job.after:
            advice = "give the job a later cron than those it follows, or use the embedded scheduler or Airflow"
            raise Invalid("unsupported", f"`after` is not available on {title}; {advice}")
        notes = self._host.check(job)
        statements = self._statements(job, None)
        if job.cron:
            quartz(job.cron)
            if job.timezone != self._host.timezone:
                advice = f"give the job the time zone {self._host.timezone}"
                raise Invalid("unsupported", f"{title} works out a tick's day only in its own time zone; {advice}")
        return [
            f"Counterfoil has not been run against a live {title}, only against a stand-in. Try a harmless job first.",
            f"{title} holds these statements with their values filled in, and fills in the day of each tick itself.",
            f"{title} cannot verify a hash: a tick runs an edit made there, which is reported at the next read-back.",
            "Its statements run between BEGIN and COMMIT."
            if statements[0] == ["BEGIN"]
            else "Its statements share no transaction: after a failure, earlier writes stand.",
            *notes,
        ]

    def read(self, name: str) -> RemoteJob | None:
        if (placed := self._host.find(name)) is None:
            return None
        if stamp := placed.sealed:
            return RemoteJob(placed.remote_hash, placed.paused, "ours", stamp.fingerprint)
        return RemoteJob(placed.remote_hash, placed.paused, "edited" if placed.stamp else "foreign")

    def publish(self, job: JobDefinition) -> None:
        before = self._own(job.name)
        self._host.place(self._placement(job, None))
        if before and not before.paused and job.cron:
            with partway():
                self.set_paused(job.name, False)

    def set_paused(self, name: str, paused: bool) -> None:
        placed = self._own(name)
        if placed is None or not (paused or placed.sealed):
            raise SchedulerRefused(f"{name} was edited or removed on {self._host.title}; overwrite the job first")
        if placed.paused != paused:
            self._host.set_paused(name, paused)

    def remove(self, name: str) -> None:
        if self._own(name):
            self._prune(name, 0)
            self._host.delete(name)

    def trigger(self, job: JobDefinition, request: RunRequest) -> None:
        one_off = replace(job, name=job.name + ONE_OFF + request.id, cron=None)
        if (earlier := self._own(one_off.name)) and earlier.may_have_started:
            return
        published = self._own(job.name)
        if not (published and published.sealed and published.sealed.sha256 == job.sha256):
            raise SchedulerRefused(f"{self._host.title} does not hold the approved SQL; overwrite the job first")
        if any(run.status in _UNFINISHED for run in self._host.runs(job.name)):
            raise SchedulerRefused(f"a tick of {job.name} is still running; ask again once it has ended")
        self._prune(job.name, ONE_OFFS_KEPT - 1)
        self._host.place(self._placement(one_off, request))
        try:
            if not ((placed := self._host.find(one_off.name)) and placed.sealed):
                raise SchedulerRefused(f"{self._host.title} did not keep the SQL and settings as they were sent")
            self._host.start_once(one_off.name)
        except SchedulerRefused:
            with suppress(CannotTell, SchedulerRefused):
                self._host.delete(one_off.name)
            raise

    def read_run(self, name: str, run_id: str) -> RemoteRun | None:
        placed = self._host.find(name + ONE_OFF + run_id)
        if placed is None:
            return next((run for run in self._host.runs(name) if run.id == run_id), None)
        if runs := self._host.runs(name + ONE_OFF + run_id):
            return replace(runs[-1], id=run_id, bizdate=placed.stamp.bizdate if placed.stamp else None)
        if not placed.may_have_started:
            return None
        if _is_recent(placed):
            return RemoteRun(run_id, "queued")
        return RemoteRun(run_id, "unknown", error=f"{self._host.title} shows no instance of this run; look at it there")

    def recent_runs(self, name: str) -> Sequence[RemoteRun]:
        """Those that were asked for are left out, as each would cost several calls and is followed by its id."""
        return [run for run in self._host.runs(name) if run.status not in _UNFINISHED]

    def _placement(self, job: JobDefinition, request: RunRequest | None) -> Placement:
        try:
            statements = self._statements(job, request)
        except Invalid as error:
            raise SchedulerRefused(error.message) from None
        stamp = Stamp(job.sha256, job.fingerprint, request.bizdate if request else None, int(time.time()))
        return Placement(job, statements, stamp)

    def _statements(self, job: JobDefinition, request: RunRequest | None) -> list[list[Part]]:
        values = {**request.parameters, "bizdate": request.bizdate} if request else job.parameters
        statements = statements_of(job, values)
        for statement in statements:
            text = spelt(statement, lambda _: str(SAMPLE_BIZDATE))
            if found := self._host.expands.search(text):
                near = " ".join(text[found.start() : found.start() + 30].split())
                advice = "remove it from a comment, or build the string in two parts"
                raise Invalid(
                    "unsupported", f'{self._host.title} would rewrite "{near}" in the SQL or a value; {advice}'
                )
        return statements

    def _own(self, name: str) -> Placed | None:
        """Another's workflow may have many tasks, so not even an approval lets Counterfoil touch it."""
        if (placed := self._host.find(name)) and not placed.stamp:
            advice = "remove it there, or choose another name"
            raise SchedulerRefused(f"{name} on {self._host.title} was not made by Counterfoil; {advice}")
        return placed

    def _prune(self, name: str, keep: int) -> None:
        """Requests' ids sort by age. Tidying up must not stop a run."""
        with suppress(CannotTell, SchedulerRefused):
            one_offs = sorted(each for each in self._host.names(name + ONE_OFF) if each.startswith(name + ONE_OFF))
            for old in one_offs[: max(len(one_offs) - keep, 0)]:
                run = self.read_run(name, old.removeprefix(name + ONE_OFF))
                if self._own(old) and not (run and run.status in _UNFINISHED):
                    self._host.delete(old)


def _is_recent(placed: Placed) -> bool:
    return placed.stamp is not None and time.time() < placed.stamp.placed_at + SECONDS_TO_APPEAR
