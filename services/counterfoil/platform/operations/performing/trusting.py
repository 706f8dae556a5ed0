"""Add the tables that an operation has just created to the catalog."""

import re
from collections.abc import Callable

from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.errors import Conflict, CounterfoilError
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.new_tables import NewTables
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.config import Config
from counterfoil.platform.operations.ledger import Ended
from counterfoil.platform.operations.models import ReadBack
from counterfoil.platform.operations.performing.running import last_success
from counterfoil.platform.operations.permissions import requester_of
from counterfoil.platform.operations.reading import report_id_of
from counterfoil.platform.operations.steps import Trust
from counterfoil.platform.operations.tables import OperationRecord
from counterfoil.platform.store.database import Store
from counterfoil.sql.catalog import Catalog

_MAY_DO_NOTHING = re.compile(r"\bEXISTS\b", re.IGNORECASE)


class Trusting:
    def __init__(
        self, store: Store, config: Callable[[], Config], authenticator: Authenticator, new_tables: NewTables
    ) -> None:
        self._store = store
        self._config = config
        self._authenticator = authenticator
        self._new_tables = new_tables

    def perform(self, operation: OperationRecord, step: Trust) -> ReadBack:
        with self._store.read() as db:
            read_back = last_success(db, operation)
            revision = reported_revision(db, report_id_of(db, operation, step.subject))
        try:
            if any(map(_MAY_DO_NOTHING.search, operation.review.statements)):
                self._require_in_warehouse(revision)
            with self._store.write() as db:
                self._new_tables.trust(db, requester_of(db, self._authenticator, operation), revision, "applied")
        except CounterfoilError as error:
            raise Ended("failed", f"the statements ran, but no table was trusted: {error}", read_back) from None
        self._new_tables.recheck_waiting(step.subject.source)
        return read_back

    def _require_in_warehouse(self, revision: Revision) -> None:
        """CREATE TABLE IF NOT EXISTS also succeeds when the warehouse has another table of that name."""
        source = self._config().sources[revision.source]
        warehouse = Catalog.of(source.dialect, read_catalog(source.writing() or "", source.dialect))
        for table in revision.evidence.creates:
            found = warehouse.find(table.qualified_name.split("."))
            names = [[column.name.casefold() for column in each.columns] if each else [] for each in (table, found)]
            if names[0] != names[1]:
                message = f"the warehouse already has {table.qualified_name} with other columns; import its definition"
                raise Conflict("table_exists", message)
