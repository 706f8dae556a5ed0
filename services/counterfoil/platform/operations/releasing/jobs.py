"""The steps of a release that publish, start, pause and run its jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from counterfoil.checks.data.request import Upstream
from counterfoil.checks.examples.model import Example
from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.operations.backfills import run_days
from counterfoil.platform.operations.planning import Examined, Planning
from counterfoil.platform.operations.releasing.fitting import Fitting, as_it_is, pause, resume
from counterfoil.platform.operations.releasing.future import Future
from counterfoil.platform.operations.releasing.members import Member
from counterfoil.platform.operations.steps import Pause, Publish, RunDays, Start
from counterfoil.platform.operations.targets import Target
from counterfoil.sql.table_ref import TableRef

MOST_UPSTREAM = 30
"""A load that more new loads than this lead to is rehearsed without them."""
_NEEDS_AN_OVERWRITE = frozenset({"edited_outside", "removed_outside", "overwrite_unfinished", "outdated"})


@dataclass
class JobSteps:
    """Takes the members in their order."""

    planning: Planning
    future: Future
    fitting: Fitting
    examples: Mapping[str, Sequence[Example]]
    """By artifact, those that the release gives it."""
    pauses: list[Pause] = field(default_factory=list)
    publications: list[Publish] = field(default_factory=list)
    resumptions: list[Start] = field(default_factory=list)
    starts: list[Start] = field(default_factory=list)
    examined: dict[str, Examined] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _upstream: dict[str, dict[str, Upstream]] = field(default_factory=dict)
    """For each job with new SQL: its own load, after the new loads that lead to it."""

    def add(self, member: Member) -> None:
        job, wanted = member.job, member.entry.started
        if self._differs(member):
            self._publish(member)
        is_on = job is not None and job.started
        if job and job.held and wanted:
            self.notes.append(f"{job.held.by} has put {job.name} on hold, so it stays paused until someone starts it.")
        elif job and wanted is False and (job.started or not job.paused):
            self.pauses.append(pause(self._halting(member).subject, "and read it back"))
        elif job and self.fitting.must_pause(job):
            self.pauses.append(pause(subject := self._halting(member).subject))
            self.resumptions.append(resume(subject))
        elif wanted and (not is_on or (job and job.paused)):
            description = f"Start {member.name} on {member.scheduler} from its next tick"
            self.starts.append(Start(description=description, subject=self._running(member).subject))

    def backfill(
        self, members: Sequence[Member], source: str, days: Sequence[date], *, ignore_upstream: bool
    ) -> RunDays | None:
        """Of the jobs that the release changes, or whose tables it does, and of those behind them. Else of them all."""
        changed = {TableRef(source, change.name).key for change in self.future}
        chosen = {step.subject.name for step in self.publications}
        for member in members:
            is_behind = not chosen.isdisjoint({*member.settings.after, *member.feeders})
            if is_behind or changed & (member.footprint.reads | member.footprint.writes):
                chosen.add(member.name)
        held = {member.name for member in members if member.job and member.job.held} - self._published
        jobs = [
            self._running(each) for each in members if (not chosen or each.name in chosen) and each.name not in held
        ]
        wanted = {job.subject.name: days for job in jobs}
        step = run_days(self.planning, jobs, wanted, ignore_upstream=ignore_upstream)
        if jobs and step is None:
            self.notes.append("No day is run: these jobs are not safe to run twice, or cannot go back to those days.")
        return step

    @property
    def _published(self) -> set[str]:
        return {step.subject.name for step in self.publications}

    def _differs(self, member: Member) -> bool:
        """A job whose SQL stays is also published again if a changed table may change what it gives."""
        job = member.job
        if job is None or member.revision or member.settings != job.settings:
            return True
        if any(each.code in _NEEDS_AN_OVERWRITE for each in job.drift):
            return True
        return bool(self.fitting.affected.get(job.name)) or job.artifact in self.examples

    def _publish(self, member: Member) -> None:
        planning, job, name = self.planning, member.job, member.name
        target = as_it_is(planning, job) if job else None
        revision = member.revision or (target.revision if target else None)
        assert revision
        target = replace(target, revision=revision) if target else Target(name, member.scheduler, revision)
        upstream = {
            key: load for feeder in sorted(member.feeders) for key, load in self._upstream.get(feeder, {}).items()
        }
        loads = list(upstream.values()) if len(upstream) <= MOST_UPSTREAM else []
        examined = planning.examine(
            target,
            member.settings,
            member.settings.parameters,
            rehearse=True,
            pending=self.future.around(
                "\n".join([revision.sql, *map(str, member.settings.expect), *(each.sql for each in loads)])
            ),
            upstream=loads,
            examples=self.examples.get(revision.artifact),
        )
        assert examined.checked
        evidence = examined.checked.evidence
        planning.require_new_tables_absent(examined)
        if examined.unreachable:
            raise Conflict("scheduler_unreachable", examined.unreachable)
        if job is None and examined.remote:
            cause = f"{member.scheduler} has a job of this name that Counterfoil does not know"
            raise Conflict("job_exists", f"{cause}; take it over with an overwrite, or choose another name")
        self.examined[name] = examined
        self.future.add(evidence.definitions)
        if member.revision and handler_of(examined.checked).loads_own_source:
            own = Upstream(revision.sql, member.settings.parameters, evidence.tables or ())
            self._upstream[name] = dict(list(upstream.items())[: MOST_UPSTREAM + 1]) | {name: own}
        where = f"{name} on {member.scheduler}"
        self.publications.append(
            Publish(
                description=f"Replace {where} by {examined.label}"
                if job
                else f"Put {examined.label} as {where}, paused",
                subject=examined.subject,
                report=examined.report_hash,
                replaces=job is not None,
                goes_live=examined.remote is not None
                and not examined.remote.paused
                and member.entry.started is not False,
            )
        )

    def _halting(self, member: Member) -> Examined:
        if member.name not in self.examined:
            assert member.job
            self.examined[member.name] = self.planning.examine_unchecked(as_it_is(self.planning, member.job))
        return self.examined[member.name]

    def _running(self, member: Member) -> Examined:
        if not (member.name in self.examined and self.examined[member.name].checked):
            assert member.job
            self.examined[member.name] = self.planning.examine_published(as_it_is(self.planning, member.job))
            self.examined[member.name].require_as_published()
        return self.examined[member.name]
