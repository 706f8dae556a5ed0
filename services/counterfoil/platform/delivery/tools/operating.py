"""The tool that requests an operation. A model can neither confirm nor approve one."""

import time
from dataclasses import replace
from typing import Any

from pydantic import Field

from counterfoil.platform.commands.models import Operated
from counterfoil.platform.delivery.tools.recall import find_artifact
from counterfoil.platform.models import Title
from counterfoil.platform.publishing.concerns import unconfirmed
from counterfoil.platform.publishing.models import NewOperation, OperationFields, Review
from counterfoil.platform.publishing.operations import Operations
from counterfoil.platform.publishing.reading import is_changing, jobs_being_placed
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.tools.tool import Arguments, Caller, Effect, Reply, Tool

PATIENCE_SECONDS = 60


class OperateJob(OperationFields, Arguments):
    """Request one operation, only when the user asks for it. preview changes nothing. create makes a paused job and
    runs nothing. overwrite replaces a job's revision or settings, and keeps what you omit. run runs it once, and
    backfill once for each day in a range. start and stop switch its schedule. apply creates the tables of a DDL
    artifact. retire removes a job. All but preview and create wait for a person's approval."""

    artifact: Title | None = Field(None, description="Its name or id. For create, apply, and an overwrite of the SQL.")


class OperatingTools:
    def __init__(self, store: Store, operations: Operations) -> None:
        self._store = store
        self._operations = operations

    def tools(self) -> list[Tool[Any]]:
        return [Tool("operate_job", OperateJob, self._operate)]

    def _operate(self, caller: Caller, arguments: OperateJob) -> Effect:
        with self._store.read() as db:
            creating = jobs_being_placed(db, caller.actor.name) if arguments.downstream else []
        for job in filter(None, [arguments.job, *(arguments.after or ()), *creating]):
            self._let_change_finish(job)
        with self._store.read() as db:
            artifact = find_artifact(db, caller, arguments.artifact) if arguments.artifact else None
        actor = replace(caller.actor, agent=True)
        planned = self._operations.plan(actor, NewOperation(**dict(arguments) | {"artifact": artifact}))
        command = caller.assignment.command if caller.assignment else None

        def commit(db: Db) -> Reply:
            operation = self._operations.record(db, actor, planned, command, caller.attempt)
            return Reply(_describe(operation, planned.review), failed=operation.status == "failed")

        return commit

    def _let_change_finish(self, job: str) -> None:
        """So that one reply can create a job and ask to run it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with self._store.read() as db:
                if not is_changing(db, job):
                    return
            time.sleep(0.05)


def _describe(operation: Row, review: Review) -> str:
    lines = [f"Operation {operation.id}: {Operated.model_validate(operation).wording}."]
    if operation.status == "running":
        lines.append("It needs no approval. The platform shows the user its result.")
    elif operation.ended_at is None:
        lines.append("Nothing has been done yet. Tell the user that it waits, and finish; do not request it again.")
    lines += [f"Step: {step.description}" for step in operation.terms.steps]
    lines += [f"The user must confirm {item.code}: {item.message}" for item in unconfirmed(operation.concerns)]
    lines += [f"Changes {change}" for change in review.changes]
    if ticks := review.next_runs:
        lines.append(f"While started, it runs at {', '.join(f'{tick:%Y-%m-%d %H:%M %Z}' for tick in ticks)}.")
    return "\n".join([*lines, *review.notes])
