"""Read attempts for the workers that run them, and end one as failed."""

from collections.abc import Collection

import sqlalchemy as sa

from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.commands.models import Ended
from counterfoil.platform.commands.tables import AttemptRecord, attempts, commands, failures, snapshots
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.prepared import Prepared

_ATTEMPT = Prepared(attempts.select().where(attempts.c.id == sa.bindparam("id")))
_EPOCH = Prepared(
    sa.select(commands.c.epoch).where(commands.c.id == sa.bindparam("id")).with_for_update(key_share=True)
)
_HELD_EPOCHS = (
    # Ending raises the epoch too. The worker that ended an attempt has lost nothing, and has still to log that.
    sa.select(commands.c.id, commands.c.epoch - sa.case((attempts.c.status.in_(("succeeded", "failed")), 1), else_=0))
    .join_from(commands, attempts, attempts.c.id == commands.c.attempt)
    .where(commands.c.id.in_(sa.bindparam("ids", expanding=True)))
)


def attempt_record(db: Db, attempt_id: str) -> AttemptRecord:
    return AttemptRecord(**_ATTEMPT.one(db, {"id": attempt_id})._asdict())


def attempts_in(conversation: str) -> sa.Select[str]:
    """A subquery of the ids of all the conversation's attempts."""
    return sa.select(attempts.c.id).join_from(attempts, commands).where(commands.c.conversation == conversation)


def locked_epoch(db: Db, command_id: str) -> int:
    """The command's epoch, which then holds until the transaction ends."""
    return int(_EPOCH.scalar(db, {"id": command_id}))


def held_epochs(db: Db, command_ids: Collection[str]) -> dict[str, int]:
    """For each command, the epoch of the worker that rightly holds it."""
    return dict(db.execute(_HELD_EPOCHS, {"ids": list(command_ids)}).all())


def snapshot_content(db: Db, sha256: str) -> str:
    return str(db.execute(sa.select(snapshots.c.content).filter_by(sha256=sha256)).scalar_one())


def fail_attempt(journal: JournalWriter, code: str, reason: str, model: str = "") -> None:
    """Usage reports count the `code` against `model` or, without one, against the model that answered last."""
    journal.end(Ended(status="failed", reason=reason))
    attempt = attempt_record(journal.db, journal.attempt)
    failure = {"attempt": attempt.id, "user": attempt.user, "model": model or attempt.model or "", "reason": code}
    journal.db.execute(failures.insert().values(day=now().date(), **failure))
