"""Operations in a restored backup."""

from counterfoil.platform.feature import RESTORED, Restoring
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.operations.ledger import Ledger
from counterfoil.platform.operations.models import OPEN
from counterfoil.platform.operations.reading import has_status, operations_where
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.columns import now


def silent_ledger(restoring: Restoring) -> Ledger:
    """It has no webhooks, because a restore may be only for practice, which must alarm nobody."""
    return Ledger(restoring.queues, restoring.signals, Notifications(restoring.store, restoring.queues, dict))


def end_operations(restoring: Restoring) -> dict[str, list[str]]:
    db, ledger = restoring.db, silent_ledger(restoring)
    unfinished = operations_where(db, has_status(OPEN))
    for operation in unfinished:
        reason = f"{RESTORED}. It may have been carried out since; look before you request it again"
        ledger.move(db, operation, "unknown" if operation.status == "running" else "void", reason)
    # An operation that stopped may be resumed under its approval until that expires, and may have been.
    stopped = operations.c.began_at.is_not(None), operations.c.status != "succeeded", operations.c.expires_at > now()
    db.execute(operations.update().where(*stopped).values(expires_at=now()))
    return {"operations": [operation.id for operation in unfinished]}
