"""The jobs that a release lists: what each is to become, which it waits for, and their order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.jobs.models import EMBEDDED, Settings
from counterfoil.platform.jobs.reading import sees_job
from counterfoil.platform.jobs.schedule import tick_for
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.footprints import NO_TABLES, Footprint, footprint_of
from counterfoil.platform.operations.planning import Planning
from counterfoil.platform.operations.releasing.future import Future
from counterfoil.platform.operations.releasing.models import ReleasedJob
from counterfoil.platform.operations.requests import TAKES_NO_BIZDATE, changed_settings
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.script import parse_script
from counterfoil.sql.sync.definition import read_header
from counterfoil.sql.table_ref import TableRef

_A_YEAR = [date(2024, 1, 1) + timedelta(days=number) for number in range(366)]


@dataclass(frozen=True)
class Member:
    entry: ReleasedJob
    job: JobRecord | None
    """The job that has the name now."""
    revision: Revision | None
    """None if the job keeps the SQL that it has."""
    scheduler: str
    settings: Settings
    footprint: Footprint = NO_TABLES
    feeders: frozenset[str] = frozenset()
    """The other members that write what it reads."""

    @property
    def name(self) -> str:
        return self.entry.job


def member_of(planning: Planning, source: str, entry: ReleasedJob, job: JobRecord | None, *, is_exact: bool) -> Member:
    """If the entry `is_exact`, a setting that it leaves out has its default. Otherwise the job keeps it."""
    if job and not (sees_job(planning.actor, job) and job.source == source):
        raise Conflict("job_exists", "another job has this name; choose a new one")
    if job and entry.scheduler not in (None, job.scheduler):
        raise Invalid("other_scheduler", f"it is on {job.scheduler}; to move it, retire it and release it again")
    if "bizdate" in (entry.parameters or {}):
        raise Invalid("invalid_request", f"a job {TAKES_NO_BIZDATE}")
    artifact = entry.artifact or (job.artifact if job else None)
    if artifact is None:
        raise Invalid("invalid_request", "a new job needs `artifact`; see `counterfoil artifact list`")
    revision = None
    if not job or ((entry.artifact or entry.revision) and (artifact, entry.revision) != (job.artifact, job.revision)):
        revision = planning.revision(artifact, entry.revision, entry.job)
        if revision.source != source:
            raise Invalid("other_source", f"{revision.name} is for {revision.source}, and this release for {source}")
    if job and revision and (revision.artifact, revision.revision) == (job.artifact, job.revision):
        revision = None
    base = job.settings if job and not is_exact else Settings(timezone=planning.config.publishing.timezone)
    return Member(
        entry, job, revision, job.scheduler if job else entry.scheduler or EMBEDDED, changed_settings(base, entry)
    )


def chained(
    planning: Planning,
    source: str,
    members: Sequence[Member],
    others: Collection[JobRecord],
    future: Future,
    *,
    is_exact: bool,
) -> list[Member]:
    """The members with `after` derived, each behind those that it needs. `others` are live jobs outside the release."""
    catalog = planning.catalog(source, list(future))
    # A job's own list also has the tables that its expectations read, and those must not change what it waits for.
    tested = [member.job for member in members if member.job and member.job.settings.expect]
    with planning.store.read() as db:
        own_reads = {job.name: reported_revision(db, job.report_id).evidence.reads for job in tested}
    members = [replace(member, footprint=_footprint(source, member, catalog, own_reads)) for member in members]
    writers = defaultdict[TableRef, list[Member | JobRecord]](list)
    for member in members:
        for table in member.footprint.writes:
            writers[table].append(member)
    for job in others:
        own = catalog if job.source == source else Catalog.of(catalog.dialect, ())
        for table in footprint_of(job.source, (), job.writes, own).writes:
            writers[table].append(job)

    found = {}
    for member in members:
        inputs = member.footprint.reads - member.footprint.writes
        feeders = {each.name: each for table in inputs for each in writers[table]}
        listed = frozenset(name for name, each in feeders.items() if isinstance(each, Member))
        settings = member.settings
        if member.entry.after is None and _has_chains(planning, member.scheduler):
            # A job that is only being changed keeps the choice that was made for it among the jobs outside.
            wanted = feeders.values() if is_exact or member.job is None else (feeders[name] for name in listed)
            derived = (
                each.name
                for each in wanted
                if each.scheduler == member.scheduler and _keeps_up(each.settings, settings)
            )
            settings = settings.model_copy(update={"after": tuple(sorted({*settings.after, *derived}))})
        found[member.name] = replace(member, settings=settings, feeders=listed)
    return [found[name] for name in _in_order(found)]


def _footprint(source: str, member: Member, catalog: Catalog, own_reads: Mapping[str, Sequence[str]]) -> Footprint:
    if member.revision is None:
        assert member.job
        return footprint_of(source, own_reads.get(member.name, member.job.reads), member.job.writes, catalog)
    with suppress(Invalid):  # Its check says what is wrong.
        traced = trace(
            parse_script(member.revision.sql, catalog.dialect, member.settings.parameters), catalog
        ).footprint
        header = read_header(member.revision.sql)
        return footprint_of(
            source, traced.reads, [header.sync.target.spelled_in(source)] if header else traced.writes, catalog
        )
    return NO_TABLES


def _has_chains(planning: Planning, scheduler: str) -> bool:
    configured = planning.config.schedulers.get(scheduler)
    return configured is None or configured.kind == "airflow"


def _keeps_up(upstream: Settings, downstream: Settings) -> bool:
    """A tick would wait in vain for a job that does not run for its day, such as a weekly one."""
    return _covers(upstream.cron, downstream.cron)


@lru_cache(maxsize=1_024)
def _covers(cron: str | None, other: str | None) -> bool:
    if other is None or cron is None or cron.split()[2:] in (other.split()[2:], ["*"] * 3):
        return other is None or cron is not None
    return all(tick_for(cron, "UTC", day) for day in _A_YEAR if tick_for(other, "UTC", day))


def _in_order(members: Mapping[str, Member]) -> list[str]:
    def order(needs: Mapping[str, Iterable[str]]) -> list[str]:
        within = {name: sorted(each for each in needs[name] if each in members) for name in sorted(members)}
        return list(TopologicalSorter(within).static_order())

    with suppress(CycleError):
        return order({name: {*member.settings.after, *member.feeders} for name, member in members.items()})
    try:
        return order({name: member.settings.after for name, member in members.items()})
    except CycleError as error:
        cause = f"these jobs would wait for each other: {' → '.join(reversed(error.args[1]))}"
        raise Conflict("cycle", f"{cause}; give one of them an `after` that leaves the next out") from None
