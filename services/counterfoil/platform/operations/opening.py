"""Store a new operation, with the receipt of its request."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from pydantic import JsonValue

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.config import Config
from counterfoil.platform.operations.ledger import receipt_of
from counterfoil.platform.operations.models import Concern, Review
from counterfoil.platform.operations.permissions import other_approvers
from counterfoil.platform.operations.steps import Terms
from counterfoil.platform.operations.tables import TERMS, OperationRecord, operations
from counterfoil.platform.receipts import write_receipt
from counterfoil.platform.store.columns import new_id, now
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import one_record


@dataclass(frozen=True)
class Opening:
    """The columns of a new operation that follow from its request. `OperationRecord` explains them."""

    action: str
    terms: Terms
    scope: str
    command: str | None
    attempt: str | None
    job: str | None = None
    tables: Collection[str] = ()
    request: Mapping[str, JsonValue] = field(default_factory=dict)
    review: Review = field(default_factory=Review)
    concerns: tuple[Concern, ...] = ()
    needs_approval: bool = True


def open_operation(
    db: Db, authenticator: Authenticator, config: Config, actor: Actor, opening: Opening
) -> OperationRecord:
    """The caller then moves it to its first status."""
    insert = operations.insert().values(
        **vars(opening),
        id=new_id("op"),
        digest=TERMS.hash_of(opening.terms),
        requester=actor.name,
        role=actor.role,
        by_agent=actor.agent,
        had_other_approver=bool(other_approvers(db, authenticator, actor.name, opening.scope, opening.tables)),
        status="awaiting_confirmation",
        expires_at=now() + timedelta(hours=config.publishing.approval_hours),
    )
    operation = one_record(db, OperationRecord, insert.returning(operations))
    write_receipt(db, actor.name, opening.attempt, receipt_of("request_operation", operation, operation.digest))
    return operation
