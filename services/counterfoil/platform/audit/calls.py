"""Rules that tie calls to toolsets to their terms and receipts. Their approvals are audited like any other."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.audit.models import Fault
from counterfoil.platform.audit.publications import consent_gaps, has_receipt
from counterfoil.platform.audit.scan import fault, scan
from counterfoil.platform.publishing.reading import stored_digest
from counterfoil.platform.publishing.tables import operations
from counterfoil.platform.receipts import receipts
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db, Row


def calls_were_allowed(db: Db) -> Iterator[Fault]:
    for call in scan(db, operations.select().where(operations.c.action == "call")):
        for rule in _request, consent_gaps, _result:
            yield from (fault(operations, call, gap) for gap in rule(db, call))


def _request(db: Db, call: Row) -> Iterator[str]:
    if stored_digest(db, call.id) != call.digest:
        yield f"its terms do not have the digest {call.digest}"
    if call.terms.action != "call" or (call.toolset, call.tool) != (call.terms.toolset, call.terms.tool):
        yield "its tool is not that of its terms"
    if not has_receipt(db, "request_operation", call.id, call.requester, call.digest):
        yield "no receipt has its requester and its digest"


def _result(db: Db, call: Row) -> Iterator[str]:
    sealed = sa.select(receipts.c.evidence, receipts.c.sha256).filter_by(kind="operation", subject=call.id)
    stated = [] if call.answer is None else [(call.status, sha256(call.answer))]
    if list(map(tuple, db.execute(sealed))) != stated:
        yield "its status and answer are not those of its receipt"
    if call.status == "succeeded" and not (call.began_at and call.answer):
        yield "it is marked as succeeded, but was not sent and answered"
    if call.began_at and call.status not in ("running", "succeeded", "failed", "unknown"):
        yield f"it is marked as {call.status}, but was sent"
