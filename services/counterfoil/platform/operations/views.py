"""An operation as the interfaces and its command's journal show it."""

from counterfoil.checks.report import Report
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.disclosure import as_shown_to
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.commands.models import Operated
from counterfoil.platform.config import Config
from counterfoil.platform.operations.models import AnyOperation, CallOperation, JobTerms, Operation, OperationSummary
from counterfoil.platform.operations.reading import approval_of, operations_where, report_id_of
from counterfoil.platform.operations.tables import OperationRecord, operations
from counterfoil.platform.operations.turns import find_turn
from counterfoil.platform.runs.models import Run
from counterfoil.platform.runs.reading import newest_run
from counterfoil.platform.store.database import Db


def summary_of(operation: OperationRecord) -> OperationSummary:
    first, call = next(iter(operation.terms.subjects), None), operation.terms.call
    return OperationSummary(
        id=operation.id,
        action=operation.action,
        job=operation.job,
        status=operation.status,
        reason=operation.reason,
        source=first.source if first else None,
        artifact=first.artifact if first else None,
        revision=first.revision if first else None,
        sha256=first.sha256 if first else None,
        toolset=call.toolset if call else None,
        tool=call.tool if call else None,
        requester=operation.requester,
        by_agent=operation.by_agent,
        created_at=operation.created_at,
        expires_at=operation.expires_at,
        ended_at=operation.ended_at,
    )


def journal_entry_of(operation: OperationRecord) -> Operated:
    return Operated.model_validate(summary_of(operation))


def view_of(db: Db, actor: Actor, config: Config, operation: OperationRecord) -> AnyOperation:
    approval = approval_of(db, operation.id)
    shared = dict(summary_of(operation), digest=operation.digest, needs_approval=operation.needs_approval)
    if call := operation.terms.call:
        earlier = operations.c.command == operation.command, operations.c.id < operation.id
        lost = operations_where(db, *earlier, operations.c.status == "unknown")
        doubts = tuple(each.id for each in lost if each.terms.call and each.terms.call.tool == call.tool)
        return CallOperation(**shared, terms=call, approval=approval, doubts=doubts)
    report_id = report_id_of(db, operation, operation.terms.subjects[0])
    report, review = _shown_report(db, actor, config, report_id), operation.review
    # A stop has no report of its own, so its revision's newest one may hold a rehearsal that was not made for it.
    rehearsals: dict[str, object] = {"rehearsal": report.rehearsal if review.rehearsal else None}
    if not report.rehearsal:
        rehearsals["suggested_expect"] = ()
    if review.earlier_report_id:
        rehearsals["earlier_rehearsal"] = _shown_report(db, actor, config, review.earlier_report_id).rehearsal
    turn = find_turn(db, operation)
    run = newest_run(db, operation.id) if turn else None
    return Operation(
        **shared,
        terms=JobTerms.of(operation.terms),
        review=review.model_copy(update=rehearsals),
        report_id=report_id,
        report=report,
        concerns=operation.concerns,
        approval=approval,
        read_back=operation.read_back,
        run=Run.model_validate(run) if run else None,
        progress=turn.shown_progress if turn and operation.action != "preview" else None,
        waiting_for=turn.progress.waiting_for if turn else None,
        cancelled_by=operation.cancelled_by,
    )


def _shown_report(db: Db, actor: Actor, config: Config, report_id: str) -> Report:
    return as_shown_to(db, actor, config, reported_revision(db, report_id)).report
