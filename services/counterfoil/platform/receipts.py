"""The platform's record of each read, write and operation, committed in the same transaction as its effect."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

import sqlalchemy as sa
from pydantic_core import to_json

from counterfoil.platform.store.columns import created_at, metadata, new_id, now, required, sha256
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.prepared import Prepared

ReceiptKind = Literal[
    "search",
    "read_table",
    "read_document",
    "read_skill",
    "read_artifact",
    "read_metric",
    "read_memory",
    "memory",
    "query",
    "failed_query",
    "derive",
    "run_code",
    "call",
    "browse",
    "check",
    "save",
    "conflict",
    "accept",
    "upload",
    "remove_upload",
    "request_operation",
    "confirmation",
    "approval",
    "cancel",
    "resume",
    "operation",
    "run",
]

receipts = sa.Table(
    "receipts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("user", sa.ForeignKey("users.name")),
    sa.Column("attempt", sa.ForeignKey("attempts.id"), index=True),
    required("kind", sa.Text),
    required("subject", sa.Text),
    sa.Column("version", sa.Integer),
    sa.Column("sha256", sa.Text),
    sa.Column("evidence", sa.Text),
    created_at(),
    required("seal", sa.Text),
    sa.Index(None, "subject", "version"),
)
_INSERT = Prepared(receipts.insert())


@dataclass(frozen=True)
class Receipt:
    kind: ReceiptKind
    subject: str
    """A table's, document's or skill's name, or an artifact's, operation's or run's id."""
    version: int | None = None
    sha256: str | None = None
    evidence: str | None = None
    """What backs it: a save's report, a conflict's draft, a scheduler's read-back."""


def write_receipt(db: Db, user: str, attempt: str | None, receipt: Receipt) -> None:
    receipt_id, at = new_id("rcp"), now()
    seal = _seal(receipt_id, user, attempt, at, receipt)
    row = {"id": receipt_id, "user": user, "attempt": attempt, "created_at": at, "seal": seal}
    _INSERT.run(db, row | vars(receipt))


def is_intact(row: Row) -> bool:
    receipt = Receipt(*(row._mapping[field.name] for field in fields(Receipt)))
    return bool(row.seal == _seal(row.id, row.user, row.attempt, row.created_at, receipt))


def _seal(receipt_id: str, user: str, attempt: str | None, at: datetime, receipt: Receipt) -> str:
    return sha256(to_json([receipt_id, user, attempt, at, *vars(receipt).values()]).decode())
