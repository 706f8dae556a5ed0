"""Jobs on a scheduler that has no idempotency key and cannot verify a hash.

A run that is asked for becomes a one-off job, named after the request, whose SQL has every value filled in. It is read
back before it starts. Its name makes asking twice harmless, and the job itself stays paused.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from time import sleep
from zoneinfo import ZoneInfo

from croniter import croniter

from counterfoil.connectors.schedulers.hosted.host import FORMAT, Host, Placed, Placement, Stamp, partway
from counterfoil.connectors.schedulers.hosted.quartz import quartz
from counterfoil.connectors.schedulers.hosted.statements import is_transaction, spelt, statements_of
from counterfoil.connectors.schedulers.scheduler import (
    CannotTell,
    JobDefinition,
    RemoteJob,
    RemoteRun,
    RemoteRunRequest,
    SchedulerRefused,
)
from counterfoil.errors import Invalid
from counterfoil.sql.expectations.wording import missing_guard_notes
from counterfoil.sql.script import SAMPLE_BIZDATE

ONE_OFF = "__run_"
ONE_OFFS_KEPT = 30
SECONDS_TO_APPEAR = 600
SECONDS_TO_REPLACE = 15
"""A started job is paused while it is replaced, so that is not begun this close before a tick."""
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
        if job.expect:
            advice = "leave out `expect`, or use the embedded scheduler or Airflow"
            raise Invalid("unsupported", f"{title} cannot test rows before it commits them; {advice}")
        notes = [*self._host.check(job), *(missing_guard_notes(job.probes, title) if job.probes else ())]
        placement = self._placement(job)
        if job.cron:
            quartz(job.cron)
            if job.timezone != self._host.timezone:
                advice = f"give the job the time zone {self._host.timezone}"
                raise Invalid("unsupported", f"{title} works out a tick's day only in its own time zone; {advice}")
        try:
            self._host.check_placing(placement)
        except Invalid as error:
            notes.append(f"A create or an overwrite with these settings will fail: {error.message}.")
        return [
            f"Counterfoil has not been run against a live {title}, only against a stand-in. Try a harmless job first.",
            f"{title} holds these statements with their values filled in, and fills in the day of each tick itself.",
            f"{title} cannot verify a hash: a tick runs an edit made there, which is reported at the next read-back.",
            "Its statements run between BEGIN and COMMIT."
            if is_transaction(placement.statements)
            else "Its statements share no transaction: after a failure, earlier writes stand, and it is not retried.",
            *notes,
        ]

    def read(self, name: str) -> RemoteJob | None:
        if (placed := self._host.find(name)) is None:
            return None
        if stamp := placed.sealed:
            ours = RemoteJob(placed.remote_hash, placed.paused, "ours", stamp.fingerprint)
            return replace(ours, origin="outdated") if stamp.format < FORMAT else ours
        return RemoteJob(placed.remote_hash, placed.paused, "edited" if placed.stamp else "foreign")

    def publish(self, job: JobDefinition) -> None:
        before = self._own(job.name)
        if stays_started := bool(before and not before.paused and job.cron):
            _let_a_close_tick_fire(job)
        with _refusing():
            self._host.check_placing(placement := self._placement(job))
        self._host.place(placement)
        if stays_started:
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

    def trigger(self, job: JobDefinition, request: RemoteRunRequest) -> None:
        one_off = job.name + ONE_OFF + request.id
        if (earlier := self._own(one_off)) and earlier.may_have_started:
            return
        published = self._own(job.name)
        if not (published and published.sealed and published.sealed.sha256 == job.sha256):
            raise SchedulerRefused(f"{self._host.title} does not hold the approved SQL; overwrite the job first")
        if any(run.status in _UNFINISHED for run in self._host.runs(job.name)):
            raise SchedulerRefused(f"a tick of {job.name} is still running; ask again once it has ended")
        self._prune(job.name, ONE_OFFS_KEPT - 1)
        with _refusing():  # In the job's own format, the run cuts its day as the job's ticks do.
            placement = self._placement(job, request, published.sealed.format)
        self._host.place(placement)
        try:
            if not ((placed := self._host.find(one_off)) and placed.sealed):
                raise SchedulerRefused(f"{self._host.title} did not keep the SQL and settings as they were sent")
            self._host.start_once(one_off)
        except SchedulerRefused:
            with suppress(CannotTell, SchedulerRefused):
                self._host.delete(one_off)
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

    def recent_runs(self, name: str, since: datetime | None = None) -> Sequence[RemoteRun]:
        """Those that were asked for are left out, as each would cost several calls and is followed by its id."""
        return [run for run in self._host.runs(name, since) if run.status not in _UNFINISHED]

    def _placement(
        self, job: JobDefinition, request: RemoteRunRequest | None = None, format_: int = FORMAT
    ) -> Placement:
        values = {**request.parameters, "bizdate": request.bizdate} if request else job.parameters
        statements = statements_of(job, values, sets_zone=format_ > 1)
        for statement in statements:
            text = spelt(statement, lambda _: str(SAMPLE_BIZDATE))
            if found := self._host.expands.search(text):
                near = " ".join(text[found.start() : found.start() + 30].split())
                advice = "remove it from a comment, or build the string in two parts"
                raise Invalid(
                    "unsupported", f'{self._host.title} would rewrite "{near}" in the SQL or a value; {advice}'
                )
        placed = replace(job, name=job.name + ONE_OFF + request.id, cron=None) if request else job
        bizdate = request.bizdate if request else None
        stamp = Stamp(job.sha256, placed.fingerprint, bizdate, int(time.time()), format=format_)
        # Without a transaction, another try would repeat the writes of the statements that had succeeded.
        return Placement(
            placed if is_transaction(statements) else replace(placed, retries=0), statements, stamp, job.name
        )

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


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        raise SchedulerRefused(error.message) from None


def _let_a_close_tick_fire(job: JobDefinition) -> None:
    now = datetime.now(ZoneInfo(job.timezone))
    if (seconds := croniter(str(job.cron), now).get_next(float) - now.timestamp()) < SECONDS_TO_REPLACE:
        sleep(seconds + 2)


def _is_recent(placed: Placed) -> bool:
    return placed.stamp is not None and time.time() < placed.stamp.placed_at + SECONDS_TO_APPEAR
