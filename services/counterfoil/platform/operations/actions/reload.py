"""Load the stale, failed and missing days of a job and of its chain, upstream first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from pydantic import Field

from counterfoil.errors import Conflict, Forbidden
from counterfoil.platform.jobs.days import DayRecord, Days, chain_of, day_states, days_read
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.jobs.reading import sees_job
from counterfoil.platform.jobs.spans import require_range, spans_of, spelled
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.backfills import (
    Choice,
    approved_step,
    choose_days,
    draft_of,
    examine_member,
    omissions,
    run_days,
)
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.permissions import require_grants
from counterfoil.platform.operations.planning import Action, Draft, Examined, Planning
from counterfoil.platform.operations.requests import OperationRequest, Repeat
from counterfoil.platform.operations.targets import job_as_it_is
from counterfoil.sql.expectations.model import Guard


class ReloadRequest(OperationRequest):
    action: Literal["reload"]
    from_: date | None = Field(None, alias="from", description="A run's bizdate (default: yesterday), or the first.")
    to: date | None = Field(None, title="Last bizdate", description="A backfill's last bizdate, included.")
    empty: bool = Field(
        False, title="Also the days that were loaded with no rows", description="A reload also takes the empty days."
    )
    alone: bool = Field(
        False, title="Only this job, and not its chain", description="A reload takes only this job, and not its chain."
    )
    repeat: Repeat = False
    ignore_upstream: bool = Field(False, description="Run days without waiting for the jobs in `after`.")
    waive: tuple[Guard, ...] = Field((), max_length=10, description=Settings.model_fields["waive"].description)


def plan(planning: Planning, request: ReloadRequest) -> Draft:
    name = str(planning.find(job_as_it_is, request).name)
    if approved := approved_step(planning):
        jobs = [examine_member(planning, subject.name) for subject in approved.jobs]
        return Draft([approved.model_copy(update={"jobs": tuple(job.subject for job in jobs)})], jobs)
    require_range(request.from_, request.to)
    with planning.store.read() as db:
        members = {name} if request.alone else {*chain_of(db, [name]), *Chains(db, planning.actor).downstream(name)}
        chain, states = chain_of(db, members), day_states(db, members, request.from_)
    reload = _Reload(planning, request, states)
    for job in chain.values():
        if job.name == name or (job.name in members and reload.may_run(job)):
            reload.add(job)

    options = {"repeat": request.repeat, "ignore_upstream": request.ignore_upstream}
    step = run_days(planning, reload.jobs, {job: choice.days for job, choice in reload.choices.items()}, **options)
    left_out = [*omissions(reload.choices), *reload.blocked]
    if step is None:
        cause = ". ".join(left_out) or f"no day of {name} or its chain is stale, failed or missing"
        raise Conflict("nothing_to_reload", f"there is nothing to reload: {cause}; see `counterfoil job days {name}`")
    description = "\n".join([step.description, *left_out])
    return draft_of(step.model_copy(update={"description": description, "waive": request.waive}), reload.jobs)


@dataclass
class _Reload:
    """Takes the jobs upstream first, because each day that one runs calls for days of those that wait for it."""

    planning: Planning
    request: ReloadRequest
    states: Mapping[str, Days]
    jobs: list[Examined] = field(default_factory=list)
    choices: dict[str, Choice] = field(default_factory=dict)
    blocked: list[str] = field(default_factory=list)

    def may_run(self, job: JobRecord) -> bool:
        """Of a job that the request does not name. The days that are left out stay stale, for its owner to see."""
        try:
            require_grants(self.planning.actor, job.source, job.reads, job.writes)
        except Forbidden:
            return False
        return sees_job(self.planning.actor, job) and not job.held

    def add(self, job: JobRecord) -> None:
        days = self.states[job.name]
        wanted = {day for day, record in days.items() if self._needs_a_run(job, day, record)}
        wanted = self._unblocked(job, wanted)
        if wanted:
            wanted |= self._unblocked(job, set(_built_on(job, days, min(wanted))) - wanted)
            self.jobs.append(examined := examine_member(self.planning, job.name))
            choice = choose_days(self.planning, examined, wanted, repeat=self.request.repeat, rewind=False)
            self.choices[job.name] = choice

    def _needs_a_run(self, job: JobRecord, day: date, record: DayRecord) -> bool:
        state, request = record.state, self.request
        if state in ("waiting", "running"):
            return False
        if record.load and any(self._runs(name, each) for name in job.settings.after for each in days_read(job, day)):
            return True
        if day > (request.to or date.max):
            return False
        if state == "missing":
            # Another job that was never started, or was stopped, is not meant to have these days.
            return job.started or job.name == request.job or request.from_ is not None
        if state == "stale":
            return bool(record.overtaken_by or record.is_partial)
        return state in ("failed", "unknown") or (state == "empty" and request.empty)

    def _unblocked(self, job: JobRecord, days: set[date]) -> set[date]:
        """A day whose input is neither loaded nor about to be would only wait, and hold up all the later ones."""
        for name in () if self.request.ignore_upstream else job.settings.after:
            if lacking := {day for day in days if not (self._runs(name, day) or self._is_loaded(name, day))}:
                cause = f"{job.name} waits for {name}, so the days that {name} has not loaded are left out"
                self.blocked.append(f"{cause}: {spelled(spans_of(lacking))}")
                days = days - lacking
        return days

    def _runs(self, job: str, day: date) -> bool:
        return job in self.choices and day in self.choices[job].days

    def _is_loaded(self, job: str, day: date) -> bool:
        return day in self.states[job] and self.states[job][day].state in ("loaded", "empty", "stale")


def _built_on(job: JobRecord, days: Days, first: date) -> Iterator[date]:
    """The later days that must run again once this one has."""
    later = [day for day, record in days.items() if day > first and record.load]
    if job.day_dependence.order == "cumulative":
        yield from later
    elif job.day_dependence.order == "latest":
        yield from later[-1:]


ACTION = Action("reload", "loads the stale, failed and missing days of its chain", ReloadRequest, plan)
