"""From a request to the terms of an operation. It is planned again just before it runs, and is void if they differ.

Refusals come in the order 404, 403, 409, so that nothing is learned about a job before permission is shown.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from counterfoil.connectors.schedulers.scheduler import CannotTell, JobDefinition, RemoteJob, SchedulerRefused
from counterfoil.errors import Conflict, Invalid, Unavailable
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.protections import require_built_in_calls, require_unprotected
from counterfoil.platform.artifacts.checker import CheckedSql, Checker
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.config import Config
from counterfoil.platform.publishing import downstream, review
from counterfoil.platform.publishing.chains import Chains
from counterfoil.platform.publishing.concerns import carried_over, concerns_of
from counterfoil.platform.publishing.models import EMBEDDED, Concern, NewOperation, Review, Settings, Terms
from counterfoil.platform.publishing.neighbours import with_neighbours
from counterfoil.platform.publishing.permissions import require_grants
from counterfoil.platform.publishing.reading import unknown_job
from counterfoil.platform.publishing.requests import (
    HALTING,
    PLACING,
    RUNNING,
    bizdate_for,
    last_bizdate,
    match_parameters,
    parameters_for,
    refuse_unsupported,
    settings_for,
)
from counterfoil.platform.publishing.schedule import bizdate_of, next_runs
from counterfoil.platform.publishing.schedulers import Schedulers
from counterfoil.platform.publishing.statements import definition_of, statements_of
from counterfoil.platform.publishing.steps import steps_for
from counterfoil.platform.publishing.subject import Subject, find_subject
from counterfoil.platform.publishing.waiting import upstream_notes
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Store
from counterfoil.sql.parameters import parameter_names


@dataclass(frozen=True)
class Planned:
    request: NewOperation
    """With its defaults filled in."""
    terms: Terms
    review: Review
    revision: Revision
    checked: CheckedSql | None
    """None for a stop or a retire."""
    concerns: tuple[Concern, ...]
    tables: tuple[str, ...]
    needs_approval: bool
    remote: RemoteJob | None
    unreachable: str | None
    """Why the scheduler could not be read."""
    public_review: Review | None = None
    """The one to store: it names none of the other jobs that the requester happens to see."""


class Planner:
    def __init__(self, store: Store, config: Callable[[], Config], checker: Checker, schedulers: Schedulers) -> None:
        self._store = store
        self._config = config
        self._checker = checker
        self._schedulers = schedulers

    def plan(self, actor: Actor, request: NewOperation) -> Planned:
        """Changes nothing. It checks the SQL and calls the scheduler, so no transaction may be open."""
        planned = self._plan_one(actor, request)
        terms = planned.terms
        with self._store.read() as db:
            chains = Chains(db, actor)
            chains.require_sound(terms)
            names = chains.downstream_in_order(str(terms.job)) if request.downstream else []
        if names:
            downstream.require_few_enough(terms.day_count, len(names) + 1)
            alike = (NewOperation(action="backfill", job=name, from_=terms.bizdate, to=terms.to) for name in names)
            planned = downstream.including(planned, [self._plan_one(actor, each) for each in alike])
        with self._store.read() as db:
            notes = (*planned.review.notes, *upstream_notes(db, planned.terms))
            public = planned.review.model_copy(update={"notes": notes})
            return replace(planned, review=with_neighbours(db, actor, planned.terms, public), public_review=public)

    def _plan_one(self, actor: Actor, request: NewOperation) -> Planned:
        actor.require("author")
        refuse_unsupported(request)
        policy = self._config().publishing
        with self._store.read() as db:
            subject = find_subject(db, actor, request)
        action, job, revision = subject.action, subject.job, subject.revision
        settings = settings_for(action, request, job.settings if job else Settings(timezone=policy.timezone))
        checked = None if action in HALTING else self._check(actor, revision, request, settings)
        live_reads, live_writes = (job.reads, job.writes) if job else ((), ())
        reads, writes = (checked.evidence.reads, checked.evidence.writes) if checked else (live_reads, live_writes)
        # Whoever replaces a job must also be allowed to write what it writes now.
        require_grants(actor, revision.source, reads, {*writes, *live_writes})
        if checked:
            require_unprotected(actor, revision.source, reads, writes)
            if checked.evidence.complete:
                require_built_in_calls(actor, revision.source, revision.sql, parameters_for(request, settings))
            _require_publishable(revision, checked)
            if not job or action == "overwrite":
                self._checker.require_absent(actor, revision.source, checked.evidence.creates)
            if checked.kind == "sync" and subject.scheduler != EMBEDDED:
                raise Invalid("unsupported", f"{subject.scheduler} cannot run a sync; publish it to {EMBEDDED}")

        remote, unreachable = self._read(subject, request.job)
        terms = _terms(request, subject, settings, checked, review.UNKNOWN if unreachable else _hash(remote))
        if action == "overwrite" and remote and not remote.paused:
            terms = terms.model_copy(update={"goes_live": True})
        _require_state(subject, terms, remote)
        concerns: tuple[Concern, ...] = ()
        statements: tuple[str, ...] = ()
        scheduler_notes: Sequence[str] = ()
        if checked:  # A stop or a retire never reads the SQL, so it works even if the stored SQL was damaged.
            with self._store.read() as db:
                definition = definition_of(db, terms)
                concerns = concerns_of(checked, definition.dialect, policy.exempt_levels)
                concerns = carried_over(db, revision.artifact, checked.evidence, concerns)
            statements = _statements(request, terms, definition)
            scheduler_notes = self._schedulers.get(terms.scheduler).check(definition)
        scheduled = next_runs(settings) if action in (*PLACING, "start") else ()
        shown = Review(
            reads=reads,
            writes=writes,
            diff=review.diff(subject.live, revision),
            changes=review.changes(job.settings if job else None, terms),
            statements=statements,
            next_runs=scheduled,
            notes=(*review.notes(terms, remote, revision), *scheduler_notes),
        )
        pinned = {"artifact": terms.artifact, "revision": terms.revision, "from_": terms.bizdate, "confirm": []}
        return Planned(
            request=request.model_copy(update=pinned),
            terms=terms,
            review=shown,
            revision=revision,
            checked=checked,
            concerns=concerns,
            tables=tuple(sorted({*reads, *writes, *live_reads, *live_writes})),
            needs_approval=action != "create" or policy.approve_create or unreachable is not None,
            remote=remote,
            unreachable=unreachable,
        )

    def _check(self, actor: Actor, revision: Revision, request: NewOperation, settings: Settings) -> CheckedSql:
        """Always with the sample bizdate, so that what was confirmed for one day holds for the next."""
        options = replace(self._checker.default_options(), parameters=parameters_for(request, settings))
        return self._checker.check(actor, revision.source, revision.sql, artifact=revision.artifact, options=options)

    def _read(self, subject: Subject, name: str | None) -> tuple[RemoteJob | None, str | None]:
        if not name or subject.action == "apply":
            return None, None
        try:
            return self._schedulers.get(subject.scheduler).read(name), None
        except (CannotTell, SchedulerRefused, Unavailable) as error:
            return None, f"{subject.scheduler} could not be read: {error}"


def _require_publishable(revision: Revision, checked: CheckedSql) -> None:
    for level, verdict in checked.report.levels.items():
        if verdict.status == "failed":
            cause = f"{review.label(revision)} fails the {level} check ({verdict.reason})"
            raise Conflict("checks_failed", f"{cause}; publish a revision that passes")
    if not checked.evidence.complete:
        cause = f"it cannot be told which tables {review.label(revision)} touches"
        raise Conflict("incomplete_footprint", f"{cause}; take out opaque statements, and table or file functions")


def _require_state(subject: Subject, terms: Terms, remote: RemoteJob | None) -> None:
    where = f"{terms.job} on {terms.scheduler}"
    if terms.action == "create" and (subject.name_taken or remote):
        whose = ", and Counterfoil did not create it" if remote and remote.origin == "foreign" else ""
        raise Conflict("job_exists", f"the job {terms.job} exists{whose}; overwrite it, or choose another name")
    if terms.remote_hash == review.UNKNOWN:
        return
    if terms.action == "overwrite" and not (subject.job or remote):
        raise unknown_job(terms.job)
    if terms.action in ("run", "backfill", "start") and subject.job:
        if remote is None:
            raise Conflict("job_drifted", f"{where} is gone; overwrite the job to put it back")
        if remote.fingerprint != subject.job.fingerprint:
            raise Conflict("job_drifted", f"{where} is no longer what was published; overwrite the job to restore it")


def _terms(
    request: NewOperation, subject: Subject, settings: Settings, checked: CheckedSql | None, remote_hash: str | None
) -> Terms:
    revision, findings = subject.revision, checked.report.findings if checked else ()
    bizdate = bizdate_for(subject.action, request, settings.timezone)
    to = last_bizdate(subject.action, request)
    job = None if subject.action == "apply" else request.job
    return Terms(
        action=subject.action,
        job=job,
        scheduler=subject.scheduler,
        source=revision.source,
        artifact=revision.artifact,
        revision=revision.revision,
        sha256=revision.sha256,
        settings=settings,
        bizdate=bizdate,
        parameters=parameters_for(request, settings),
        findings=tuple(sorted(f"{item.severity} {item.code} at {item.line}:{item.column}" for item in findings)),
        remote_hash=remote_hash,
        steps=steps_for(subject.action, job, subject.scheduler, review.label(revision), bizdate, to),
        to=to,
        ignore_upstream=bool(request.ignore_upstream),
    )


def _statements(request: NewOperation, terms: Terms, job: JobDefinition) -> tuple[str, ...]:
    match_parameters(request, terms.parameters, parameter_names(job.sql, job.dialect))
    tick = now() if terms.action in RUNNING else next(iter(next_runs(terms.settings)), now())
    return statements_of(job, terms.action, terms.parameters, terms.bizdate or bizdate_of(tick, job.timezone))


def _hash(remote: RemoteJob | None) -> str | None:
    return remote.remote_hash if remote else None
