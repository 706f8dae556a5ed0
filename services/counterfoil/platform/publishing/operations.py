"""Request an operation, confirm what it needs, and follow it."""

from collections.abc import Callable

import sqlalchemy as sa

from counterfoil.errors import Forbidden
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.artifacts.saving import add_report
from counterfoil.platform.config import Config
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.publishing.approvals import expire_if_due, opening_columns
from counterfoil.platform.publishing.concerns import confirm, require_confirmed, unconfirmed
from counterfoil.platform.publishing.ledger import Ledger
from counterfoil.platform.publishing.models import (
    PENDING,
    AnyOperation,
    NewConfirmation,
    NewOperation,
    Operation,
    OperationSummary,
    ReadBack,
    Status,
)
from counterfoil.platform.publishing.neighbours import with_neighbours
from counterfoil.platform.publishing.permissions import sees_operation
from counterfoil.platform.publishing.planner import Planned, Planner
from counterfoil.platform.publishing.reading import SUMMARIES, operation_view, stored_operation, visible_operation
from counterfoil.platform.publishing.tables import TERMS, operations
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.store.idempotency import IdempotencyKey, idempotency_keys, once
from counterfoil.platform.store.paging import page_rows


class Operations:
    def __init__(
        self, store: Store, config: Callable[[], Config], authenticator: Authenticator, planner: Planner, ledger: Ledger
    ) -> None:
        self._store = store
        self._config = config
        self._authenticator = authenticator
        self._planner = planner
        self._ledger = ledger

    def request(self, actor: Actor, request: NewOperation, key: IdempotencyKey | None = None) -> str:
        """Returns the operation's id."""
        if not self._is_repeat(key):  # Planning a create again would only find the job that it made.
            planned = self.plan(actor, request)
        with self._store.write() as db:
            return once(db, key, lambda: self.record(db, actor, planned).id)

    def plan(self, actor: Actor, request: NewOperation) -> Planned:
        """A person confirms with the request. An agent's operation waits for them instead."""
        planned = self._planner.plan(actor, request)
        if request.action != "preview":
            if any(concern.code in request.confirm for concern in unconfirmed(planned.concerns)):
                actor.require_person("confirm")
            if not actor.agent:
                require_confirmed(planned.concerns, request.confirm)
        return planned

    def record(
        self,
        db: Db,
        actor: Actor,
        planned: Planned,
        command: str | None = None,
        attempt: str | None = None,
    ) -> Row:
        """Store what `plan` gave, with its receipt, and set it on its way."""
        terms, revision, concerns = planned.terms, planned.revision, planned.concerns
        is_preview = planned.request.action == "preview"
        if planned.checked:
            revision = add_report(db, terms.artifact, terms.revision, planned.checked)
        if not (actor.agent or is_preview):
            concerns = confirm(db, actor, terms, revision.evidence, concerns)
        row = {
            **opening_columns(db, self._authenticator, self._config(), actor, terms.source, planned.tables),
            **terms.model_dump(include={"source", "artifact", "revision", "sha256"}),
            **{name: getattr(planned, name) for name in ("request", "terms", "needs_approval")},
            "review": planned.public_review,
            "action": planned.request.action,
            "job": planned.request.job,
            "report_id": revision.report_id,
            "digest": TERMS.hash_of(terms),
            "concerns": concerns,
            "command": command,
            "attempt": attempt,
        }
        operation = db.execute(operations.insert().returning(operations), row).one()
        receipt = Receipt("request_operation", operation.id, terms.revision, terms.sha256, operation.digest)
        write_receipt(db, actor.name, attempt, receipt)
        if planned.unreachable and terms.action != "create":
            self._ledger.move(db, operation, "failed", planned.unreachable)
        elif is_preview:
            self._ledger.move(
                db, operation, "succeeded", "previewed; nothing was changed", ReadBack(job=planned.remote)
            )
        else:
            self._ledger.move(db, operation, "awaiting_confirmation" if unconfirmed(concerns) else _next(operation))
        return stored_operation(db, operation.id)

    def confirm(self, actor: Actor, operation_id: str, request: NewConfirmation) -> None:
        """Harmless when there is nothing to confirm."""
        with self._store.write() as db:
            operation = visible_operation(db, actor, operation_id, lock=True)
            actor.require("author")
            actor.require_person("confirm")
            if operation.status != "awaiting_confirmation" or expire_if_due(db, self._ledger, operation):
                return
            if actor.name != operation.requester:
                raise Forbidden("requester_required", f"only {operation.requester}, who requested it, can confirm this")
            require_confirmed(operation.concerns, request.confirm)
            evidence = reported_revision(db, operation.report_id).evidence
            concerns = confirm(db, actor, operation.terms, evidence, operation.concerns)
            db.execute(operations.update().filter_by(id=operation_id).values(concerns=concerns))
            self._ledger.move(db, operation, _next(operation))

    def get(self, actor: Actor, operation_id: str) -> AnyOperation:
        with self._store.read() as db:
            return _view(db, actor, visible_operation(db, actor, operation_id))

    async def settled(self, actor: Actor, operation_id: str, seconds: float) -> AnyOperation:
        """The operation as soon as it is not running, or when the time is up."""

        def read(impatient: bool) -> AnyOperation | None:
            with self._store.read() as db:
                operation = visible_operation(db, actor, operation_id)
                return _view(db, actor, operation) if impatient or operation.status != "running" else None

        return await self._ledger.signals.until(operation_id, read, seconds)

    def page(self, actor: Actor, job: str | None, statuses: list[Status], paging: Paging) -> Page[OperationSummary]:
        query = SUMMARIES.where(operations.c.job == job if job else sa.true())
        query = query.where(operations.c.status.in_(statuses) if statuses else sa.true())

        def view(row: Row) -> OperationSummary | None:
            return OperationSummary.model_validate(row) if sees_operation(actor, row) else None

        with self._store.read() as db:
            return page_rows(db, query, operations.c.id, paging, view)

    def _is_repeat(self, key: IdempotencyKey | None) -> bool:
        with self._store.read() as db:
            return bool(key and db.execute(idempotency_keys.select().filter_by(owner=key.owner, key=key.key)).first())


def _view(db: Db, actor: Actor, row: Row) -> AnyOperation:
    """Advice on other jobs is for what can still be decided, and for a create, which may need no decision."""
    view = operation_view(db, row)
    if isinstance(view, Operation) and (row.status in PENDING or row.action in ("preview", "create")):
        return view.model_copy(update={"review": with_neighbours(db, actor, row.terms, row.review)})
    return view


def _next(operation: Row) -> Status:
    """Once nothing is left to confirm."""
    return "awaiting_approval" if operation.needs_approval else "running"
