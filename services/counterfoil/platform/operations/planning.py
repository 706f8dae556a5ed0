"""What an action plans with. Planning changes nothing, but it checks SQL and calls schedulers, so it is slow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Generic, TypeVar

from counterfoil.checks.data.request import Upstream
from counterfoil.checks.examples.model import Example
from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteJob, SchedulerRefused, Value
from counterfoil.errors import Conflict, Invalid, Unavailable
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.protections import require_built_in_calls, require_unprotected
from counterfoil.platform.artifacts.allowances import was_checked_under
from counterfoil.platform.artifacts.checker import CheckedRevision, Checker
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import accepted_examples, reported_revision
from counterfoil.platform.artifacts.rehearsing import NoRehearsal, Rehearse
from counterfoil.platform.artifacts.unimported import require_absent
from counterfoil.platform.config import Config
from counterfoil.platform.jobs.day_runs import require_not_behind
from counterfoil.platform.jobs.models import EMBEDDED, Settings
from counterfoil.platform.jobs.rechecks import table_drift
from counterfoil.platform.jobs.schedulers import Schedulers
from counterfoil.platform.operations.concerns import carried_over, concerns_of
from counterfoil.platform.operations.expectations import check_expectations
from counterfoil.platform.operations.footprints import NO_TABLES, Footprint, footprint_of
from counterfoil.platform.operations.models import Concern
from counterfoil.platform.operations.permissions import require_grants
from counterfoil.platform.operations.probing import Probing, probing_of
from counterfoil.platform.operations.requests import OperationRequest
from counterfoil.platform.operations.steps import SEEN_TO_REPEAT, UNKNOWN, Step, Subject, Terms
from counterfoil.platform.operations.targets import Target, chosen_revision
from counterfoil.platform.store.database import Db, Store
from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.findings import Finding
from counterfoil.sql.schema.model import TableChange, future_catalog

_NOT_REHEARSED = NoRehearsal("SQL is rehearsed when it is saved and when it is published, and not for this operation")
R = TypeVar("R", bound=OperationRequest)


@dataclass(frozen=True)
class Examined:
    """A subject, with all that was found out on the way to it."""

    subject: Subject
    target: Target
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    remote: RemoteJob | None
    unreachable: str | None
    """Why the scheduler could not be read."""
    checked: CheckedRevision | None = None
    concerns: tuple[Concern, ...] = ()
    probing: Probing | None = None
    footprint: Footprint = NO_TABLES
    is_as_published: bool = False
    """Its report is the one that the job was published on, and not a new one."""

    @property
    def label(self) -> str:
        return label_of(self.target.revision)

    @property
    def only_goes_forward(self) -> bool:
        return self.checked is not None and self.checked.plan.days.order == "forward"

    @property
    def report_hash(self) -> str | None:
        return self.checked.report_hash if self.checked else None

    def require_as_published(self) -> None:
        job = self.target.job
        if job is None or self.unreachable:
            return
        where = f"{job.name} on {job.scheduler}"
        if self.remote is None:
            raise Conflict("job_drifted", f"{where} is gone; overwrite the job to put it back")
        if self.remote.fingerprint != job.fingerprint:
            raise Conflict("job_drifted", f"{where} is no longer what was published; overwrite the job to restore it")


@dataclass(frozen=True)
class Draft:
    """What an action makes of a request."""

    steps: Sequence[Step]
    examined: Sequence[Examined]
    """One for each subject of the steps, in their order."""
    needs_approval: bool = True
    needs_scheduler: bool = True
    """Whether the operation fails at once when a scheduler could not be read."""
    notes: Sequence[str] = ()
    """What the requester and the approver should know, and the steps do not show."""
    expects: Mapping[str, str | None] = field(default_factory=dict)
    """As in `Terms`."""
    writes: Sequence[str] = ()
    """The tables and views that it changes, and that no subject names."""
    breaks: Sequence[str] = ()
    irreversible: Sequence[str] = ()
    request: OperationRequest | None = None
    """The request with all that it left open filled in, if the action has done that itself."""


Foresee = Callable[[str, Sequence[TableChange]], Mapping[str, Sequence[Finding]]]
"""Given a source and changes to its definitions, returns what they would do to each job that they affect."""


@dataclass(frozen=True)
class Planning:
    """The planning of one request, for one actor. No transaction may be open meanwhile."""

    actor: Actor
    authenticator: Authenticator
    store: Store
    config: Config
    checker: Checker
    schedulers: Schedulers
    foresee: Foresee
    approved: Terms | None = None
    """The terms of the operation, when it is planned again before it runs or is resumed."""
    drafts: Mapping[tuple[str, int], Revision] = field(default_factory=dict)
    """By artifact and number, the revisions that a folder's files would become. The store does not have them yet."""

    def find(self, finder: Callable[[Db, Actor, OperationRequest], Target], request: OperationRequest) -> Target:
        with self.store.read() as db:
            return finder(db, self.actor, request)

    def settings_of(self, target: Target) -> Settings:
        return target.job.settings if target.job else Settings(timezone=self.config.publishing.timezone)

    def examine(
        self,
        target: Target,
        settings: Settings,
        parameters: Mapping[str, Value],
        *,
        rehearse: bool = False,
        pending: Sequence[TableChange] | None = None,
        upstream: Sequence[Upstream] = (),
        examples: Sequence[Example] | None = None,
    ) -> Examined:
        """Check the SQL afresh, and refuse it unless this actor may publish it.

        In a release, it is checked against what the `pending` changes leave, and rehearsed after the `upstream` loads.
        """
        actor, revision = self.actor, target.revision
        # The check always takes the sample bizdate, so that what was confirmed for one day holds for the next.
        options = replace(self.checker.default_options(), parameters=parameters)
        if pending is not None:
            options = replace(options, pending=pending, is_release=True)
        # An approval covers the first rehearsal, so there is none when the operation is planned again.
        rehearsal = Rehearse(zone=settings.timezone, against=target.live, upstream=upstream, patient=True)
        if target.job and target.job.settings.parameters != parameters:
            rehearsal = replace(rehearsal, against_parameters=target.job.settings.parameters)
        checked = self.checker.check(
            actor,
            revision.source,
            revision.sql,
            artifact=None if (revision.artifact, 1) in self.drafts else revision.artifact,
            options=options,
            examples=examples,
            rehearse=rehearsal if rehearse and not self.approved else _NOT_REHEARSED,
        )
        reads, writes = checked.evidence.reads, checked.evidence.writes
        # Whoever replaces a job must also be allowed to write what it writes now.
        require_grants(actor, revision.source, reads, {*writes, *(target.job.writes if target.job else ())})
        require_unprotected(actor, revision.source, reads, writes)
        if checked.evidence.complete:
            require_built_in_calls(actor, revision.source, revision.sql, parameters)
        _require_publishable(revision, checked)
        # This becomes the newest report, and a later release must still find the definitions that the SQL needs.
        changing = {table_key(change.name) for change in pending or ()}
        if relied_on := tuple(each for each in revision.evidence.proposals if table_key(each.table) in changing):
            checked = replace(checked, evidence=checked.evidence.model_copy(update={"proposals": relied_on}))
        revision = revision.model_copy(update={"kind": checked.kind, "evidence": checked.evidence})
        target = replace(target, revision=revision)
        self.checker.require_same_tables(checked, parameters)
        if handler_of(checked).loads_other_source and target.scheduler != EMBEDDED:
            raise Invalid("unsupported", f"{target.scheduler} cannot run a {checked.kind}; publish it to {EMBEDDED}")

        examined = self._with_remote(target, settings, parameters, self._findings(target, checked), reads, writes)
        with self.store.read() as db:
            probing = probing_of(db, self.checker.catalogs, examined.subject, revision, pending or ())
            concerns = concerns_of(checked, probing.job.dialect, self.config.publishing.exempt_levels)
            concerns = carried_over(db, revision.artifact, checked.evidence, concerns)
        if settings.expect:
            probed = check_expectations(actor, self.checker, self.config, probing, is_pending=bool(pending))
            subject = examined.subject.model_copy(update={"probed": probed})
            examined = replace(examined, subject=subject, reads=tuple(sorted({*reads, *probed})))
        footprint = footprint_of(revision.source, examined.reads, writes, self.catalog(revision.source, pending or ()))
        return replace(examined, checked=checked, concerns=concerns, probing=probing, footprint=footprint)

    def examine_published(self, target: Target) -> Examined:
        """A job as it is. While all that it was published on still holds, that report stands, as it does for a tick."""
        job, actor = target.job, self.actor
        assert job
        with self.store.read() as db:
            published = reported_revision(db, job.report_id)
            tables = self.checker.catalogs.granted(db, actor, job.source)
            evidence, settings = published.evidence, job.settings
            versions = {name: found.version for name in job.tables if (found := tables.find_anywhere(db, name))}
            is_current = all(
                versions.get(name, 0) == evidence.table_versions.get(name) for name in evidence.tables or ()
            )
            is_current = is_current and not table_drift(db, actor, job)
            is_current = is_current and was_checked_under(db, job.report_id, self.checker.default_options())
            is_current = is_current and tuple(accepted_examples(db, job.artifact)) == evidence.examples
        if not is_current:
            return self.examine(target, settings, settings.parameters)
        require_grants(actor, job.source, job.reads, job.writes)
        require_unprotected(actor, job.source, job.reads, job.writes)
        require_built_in_calls(actor, job.source, published.sql, settings.parameters)
        checked, target = CheckedRevision.of(published), replace(target, revision=published)
        examined = self._with_remote(
            target, settings, settings.parameters, self._findings(target, checked), job.reads, job.writes
        )
        probed = tuple(sorted({*job.reads} - {*evidence.reads}))
        return replace(
            examined,
            subject=examined.subject.model_copy(update={"probed": probed}),
            checked=checked,
            footprint=footprint_of(job.source, job.reads, job.writes, tables.catalog.unrestricted()),
            is_as_published=True,
        )

    def catalog(self, source: str, pending: Sequence[TableChange] = ()) -> Catalog:
        """The whole of it, whatever the actor is granted."""
        with self.store.read() as db:
            catalog = self.checker.catalogs.granted(db, self.actor, source).catalog.unrestricted()
        return future_catalog(catalog, pending) if pending else catalog

    def revision(self, artifact: str, number: int | None, job: str | None = None) -> Revision:
        if number and (draft := self.drafts.get((artifact, number))):
            return draft
        with self.store.read() as db:
            return chosen_revision(db, self.actor, artifact, number, job)

    def examine_unchecked(self, target: Target) -> Examined:
        """For a step that halts a job. It never reads the SQL, so it works whatever has become of that."""
        examined = self.look_up(target)
        require_grants(self.actor, target.revision.source, examined.reads, examined.writes)
        return examined

    def look_up(self, target: Target) -> Examined:
        """The job as the store and its scheduler have it. The caller decides whether the actor may act on it."""
        reads, writes = (target.job.reads, target.job.writes) if target.job else ((), ())
        settings = self.settings_of(target)
        return self._with_remote(target, settings, settings.parameters, (), reads, writes)

    def require_not_behind(self, job: Examined, day: date) -> None:
        """Once an operation is approved, each of its runs is judged when its turn comes."""
        if job.only_goes_forward and not self.approved:
            with self.store.read() as db:
                require_not_behind(db, job.subject.name, day)

    def require_new_tables_absent(self, examined: Examined) -> None:
        """The warehouse may hold a table of that name which the catalog lacks, and on which nobody has a grant."""
        if examined.checked:
            source = self.config.sources.get(examined.subject.source)
            require_absent(self.actor, source, examined.checked.evidence.creates)

    def _findings(self, target: Target, checked: CheckedRevision) -> tuple[str, ...]:
        """What the rows showed is left out, because rows that arrive after an approval do not void it.

        The exception is a second run that differed, which stays as it was at the request.
        """
        static = (item for item in checked.report.findings if item.level != "data")
        findings = [f"{item.severity} {item.code} at {item.line}:{item.column}" for item in static]
        return tuple(sorted([*findings, *[SEEN_TO_REPEAT] * self._was_seen_to_repeat(target, checked)]))

    @cached_property
    def _approved_as_repeating(self) -> set[str | None]:
        return (
            {each.job for each in self.approved.subjects if SEEN_TO_REPEAT in each.findings} if self.approved else set()
        )

    def _was_seen_to_repeat(self, target: Target, checked: CheckedRevision) -> bool:
        """Runs are not rehearsed, so they go by the rehearsal on which their job was published."""
        if self.approved:
            return target.name in self._approved_as_repeating
        risks = list(checked.report.risks)
        if target.job and target.live and target.live.sha256 == target.revision.sha256:
            with self.store.read() as db:
                risks += reported_revision(db, target.job.report_id).report.risks
        return any(risk.code == "second_run_differs" for risk in risks)

    def _with_remote(
        self,
        target: Target,
        settings: Settings,
        parameters: Mapping[str, Value],
        findings: tuple[str, ...],
        reads: tuple[str, ...],
        writes: tuple[str, ...],
    ) -> Examined:
        remote, remote_hash, unreachable = None, None, None
        try:
            if target.name and (remote := self.schedulers.get(target.scheduler).read(target.name)):
                remote_hash = remote.remote_hash
        except (CannotTell, SchedulerRefused, Unavailable) as error:
            remote_hash, unreachable = UNKNOWN, f"{target.scheduler} could not be read: {error}"
        revision = target.revision
        subject = Subject(
            job=target.name,
            scheduler=target.scheduler,
            source=revision.source,
            artifact=revision.artifact,
            revision=revision.revision,
            sha256=revision.sha256,
            settings=settings,
            parameters=dict(parameters),
            findings=findings,
            remote_hash=remote_hash,
        )
        return Examined(subject, target, reads, writes, remote, unreachable)


@dataclass(frozen=True)
class Action(Generic[R]):
    name: str
    summary: str
    """What a model is told of it, after its name."""
    request: type[R]
    plan: Callable[[Planning, R], Draft]


def label_of(revision: Revision) -> str:
    return f"{revision.name} revision {revision.revision}"


def _require_publishable(revision: Revision, checked: CheckedRevision) -> None:
    for level, verdict in checked.report.levels.items():
        if verdict.status == "failed":
            errors = (each for each in checked.report.findings if (each.level, each.severity) == (level, "error"))
            reason = next((f"line {each.line}: {each.message}" for each in errors), verdict.reason)
            cause = f"{label_of(revision)} fails the {level} check ({reason})"
            raise Conflict("checks_failed", f"{cause}; publish a revision that passes")
    if not checked.evidence.complete:
        cause = f"it cannot be told which tables {label_of(revision)} touches"
        raise Conflict("incomplete_footprint", f"{cause}; take out opaque statements, and table or file functions")
    evidence = checked.evidence
    if changed := [proposal.table for proposal in evidence.proposals if proposal.table in evidence.table_versions]:
        cause = f"{label_of(revision)} relies on a change to {', '.join(changed)} that the warehouse does not have yet"
        raise Conflict("change_pending", f"{cause}; request a release, which makes the two together")
