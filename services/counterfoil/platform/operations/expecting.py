"""What an operation expects to find on a scheduler before each step. Anything else is someone else's change."""

from counterfoil.connectors.schedulers.scheduler import RemoteJob
from counterfoil.platform.operations.statements import definition_of
from counterfoil.platform.operations.steps import UNKNOWN, Publish, Remove, Subject
from counterfoil.platform.operations.tables import OperationRecord
from counterfoil.platform.store.database import Db


def is_as_expected(db: Db, operation: OperationRecord, subject: Subject, remote: RemoteJob | None) -> bool:
    """The job must be as it was at the request or, once the operation has itself changed it, as that step left it.

    This follows from the steps that are recorded as done, so a worker that takes over expects the same.
    """
    if operation.terms.only_holds:
        return True
    for step in reversed(operation.steps_taken):
        if isinstance(step, Remove) and step.subject.job == subject.job:
            return remote is None
        if isinstance(step, Publish) and step.subject.job == subject.job:
            return remote is not None and remote.fingerprint == definition_of(db, step.subject).fingerprint
    return (remote.remote_hash if remote else None) == (None if subject.remote_hash == UNKNOWN else subject.remote_hash)
