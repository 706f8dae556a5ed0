"""Which live jobs a change of definitions affects, and which of them must not tick while it is made."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from counterfoil.errors import Forbidden
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.jobs.reading import sees_job
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.footprints import footprint_of
from counterfoil.platform.operations.planning import Examined, Planning
from counterfoil.platform.operations.releasing.definitions import Defined
from counterfoil.platform.operations.steps import Pause, Start, Subject
from counterfoil.platform.operations.targets import Target
from counterfoil.sql.findings import Finding
from counterfoil.sql.table_ref import TableRef


@dataclass(frozen=True)
class Fitting:
    affected: Mapping[str, Sequence[Finding]]
    """What the changes would do to each job's live SQL."""
    exposed: frozenset[str]
    """The jobs that fit before and after, and may not between two statements that each commit."""

    def break_of(self, job: str) -> Finding | None:
        found = self.affected.get(job, ())
        return next((each for each in found if each.severity == "error" or each.code == "columns_shifted"), None)

    def must_pause(self, job: JobRecord) -> bool:
        return job.started and (job.name in self.exposed or self.break_of(job.name) is not None)


@dataclass(frozen=True)
class Bystanders:
    """What becomes of the jobs that the release does not list."""

    pauses: Sequence[Pause]
    resumptions: Sequence[Start]
    examined: Sequence[Examined]
    breaks: Sequence[str]


def fitting_of(planning: Planning, source: str, defined: Defined, live: Iterable[JobRecord]) -> Fitting:
    changes = list(defined.future)
    exposed: set[str] = set()
    if not defined.is_atomic:
        catalog = planning.catalog(source)
        changed = {TableRef(source, change.name).key for change in changes if change.before}
        for job in (job for job in live if job.source == source):
            footprint = footprint_of(source, job.reads, job.writes, catalog)
            exposed.update([job.name] if changed & (footprint.reads | footprint.writes) else [])
    return Fitting(planning.foresee(source, changes) if changes else {}, frozenset(exposed))


def bystanders_of(planning: Planning, fitting: Fitting, others: Iterable[JobRecord]) -> Bystanders:
    """A job that would break is paused, and stays so until someone mends it."""
    pauses, resumptions, examined, breaks = [], [], [], []
    for job in others:
        broken = fitting.break_of(job.name)
        if not (broken or fitting.must_pause(job)):
            continue
        if not sees_job(planning.actor, job):
            cause = "this changes a table under a job that you cannot see"
            raise Forbidden("read_grant_required", f"{cause}; ask someone who is granted all its tables to request it")
        if broken:
            then = "It is paused, and stays so" if job.started else "It is not started"
            breaks.append(f"{job.name}, at line {broken.line}: {broken.message}. {then}.")
        if job.started:
            examined.append(each := planning.examine_unchecked(as_it_is(planning, job)))
            pauses.append(pause(each.subject, "which would no longer fit its tables" if broken else None))
            resumptions += [] if broken else [resume(each.subject)]
    return Bystanders(pauses, resumptions, examined, breaks)


def as_it_is(planning: Planning, job: JobRecord) -> Target:
    with planning.store.read() as db:
        live = stored_revision(db, job.artifact, job.revision)
    return Target(job.name, job.scheduler, live, job, live)


def pause(job: Subject, why: str | None = None) -> Pause:
    return Pause(description=f"Pause {job.name} on {job.scheduler}, {why or 'while its tables change'}", subject=job)


def resume(job: Subject) -> Start:
    return Start(description=f"Start {job.name} again", subject=job, resumes=True)
