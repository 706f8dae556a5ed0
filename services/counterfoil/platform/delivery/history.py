"""What the earlier attempts of a command asked, sent and finished, which a retry takes over."""

import json
from collections import defaultdict

import sqlalchemy as sa

from counterfoil.harness.teams.handoff import FinishedStep, Handoff
from counterfoil.harness.transcript import Entry, Result, Turn
from counterfoil.platform.commands.journal import by_step
from counterfoil.platform.commands.models import JournalEntry
from counterfoil.platform.commands.reading import answers as answers_given
from counterfoil.platform.commands.tables import attempts
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.operations.reading import has_status, operations_where
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Assignment

_EFFECTS = "saved", "conflicted", "operated", "awaited"


def earlier_attempts(db: Db, assignment: Assignment) -> list[str]:
    told = answers_given(db, assignment.command, before=assignment.attempt)
    lines = [f"The user has already answered: {answer.question} -> {answer.text}" for answer in told]
    for sent in operations_where(db, operations.c.command == assignment.command, has_status(["succeeded", "unknown"])):
        if call := sent.terms.call:
            arguments = json.dumps(call.arguments)[:1_000]
            lines.append(f"An earlier attempt already sent {call.tool} ({sent.status}): {arguments}")
    return lines


def finished_steps(lease: Lease) -> dict[str, FinishedStep]:
    """The steps that a team finished under the same snapshot, oldest first."""
    work, found = lease.assignment, dict[str, FinishedStep]()
    earlier = sa.select(attempts.c.id).filter_by(command=work.command, snapshot=lease.snapshot)
    with lease.store.read() as db:
        for attempt in db.scalars(earlier.where(attempts.c.id != work.attempt).order_by(attempts.c.id)).all():
            recorded = by_step(db, work.command, attempt, ["turn", "result", "handoff", *_EFFECTS])
            begun = {_owner(step) for _, step in recorded}
            found = {step: kept for step, kept in found.items() if _owner(step) not in begun} | _finished(recorded)
    return found


def _finished(recorded: list[tuple[JournalEntry, str]]) -> dict[str, FinishedStep]:
    """The gate counts only an attempt's own receipts, so a step that saved or requested something must run again."""
    entries = defaultdict[str, list[Entry]](list)
    for data, step in recorded:
        if isinstance(data, Turn | Result):
            entries[step].append(data)
    handoffs = {step: data for data, step in recorded if isinstance(data, Handoff)}
    whole = {step for step, handoff in handoffs.items() if not handoff.failed and "/review." not in step}
    whole -= {_owner(step) for data, step in recorded if data.type in _EFFECTS}
    return {step: FinishedStep(handoff, entries[step]) for step, handoff in handoffs.items() if _owner(step) in whole}


def _owner(step: str) -> str:
    """A task is numbered by its supervisor, so it means nothing without that supervisor."""
    return step.partition("/task.")[0]
