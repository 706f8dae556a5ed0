"""Declare keys and examples. These change only the store, so each commits with the record that its step is done."""

from counterfoil.errors import Conflict
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.artifacts.examples import replace_examples
from counterfoil.platform.catalog.versions import NewDefinition, current_record, lock_catalog, trust
from counterfoil.platform.operations.concerns import keep_confirmed
from counterfoil.platform.operations.permissions import permitted_requester
from counterfoil.platform.operations.steps import DeclareKeys, SetExamples
from counterfoil.platform.operations.tables import OperationRecord
from counterfoil.platform.store.database import Db


def record_keys(db: Db, authenticator: Authenticator, operation: OperationRecord, step: DeclareKeys) -> None:
    requester = permitted_requester(db, authenticator, operation)
    lock_catalog(db, step.source)
    if (table := current_record(db, step.source, step.table)) is None:
        raise Conflict("unknown_table", f"{step.table} is no longer a trusted table")
    keys = step.keys.spelled_as_in(table.definition)
    trust(db, step.source, requester.name, [NewDefinition(table.as_imported, table.origin, keys)])
    if declared := current_record(db, step.source, step.table):
        keep_confirmed(db, operation.concerns, {step.table: declared.version})


def record_examples(db: Db, authenticator: Authenticator, operation: OperationRecord, step: SetExamples) -> None:
    replace_examples(db, permitted_requester(db, authenticator, operation), step.subject.artifact, step.examples)
