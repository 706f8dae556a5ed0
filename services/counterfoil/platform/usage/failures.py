"""Why attempts failed, as codes that can be counted."""

import sqlalchemy as sa

from counterfoil.platform.commands.tables import attempts
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db
from counterfoil.platform.usage.tables import failures


def record_failure(db: Db, attempt_id: str, reason: str, model: str = "") -> None:
    """`model` is the one that failed. Without it, the failure counts for the one that answered last."""
    attempt = db.execute(sa.select(attempts.c.user, attempts.c.model).filter_by(id=attempt_id)).one()
    where = {"user": attempt.user, "day": now().date(), "model": model or attempt.model or ""}
    db.execute(failures.insert(), {"attempt": attempt_id, "reason": reason, **where})
