"""Show a person the values that a model asked about. They are read when the person looks, and are never stored."""

from collections.abc import Callable, Sequence
from functools import partial

from counterfoil.checks.profiles.lookups import frequent_values
from counterfoil.checks.profiles.model import MOST_CATEGORIES
from counterfoil.errors import CounterfoilError
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.commands.models import AskedColumn
from counterfoil.platform.config import Config
from counterfoil.platform.profiles.models import Choice, Choices
from counterfoil.platform.querying.queries import Queries, require_rows
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.database import Store


class ValueChoices:
    def __init__(self, store: Store, config: Callable[[], Config], catalogs: Catalogs, queries: Queries) -> None:
        self._store = store
        self._config = config
        self._catalogs = catalogs
        self._queries = queries

    def of(self, actor: Actor, source: str | None, columns: Sequence[AskedColumn], search: str = "") -> list[Choices]:
        """The question can be answered without them, so a column that cannot be read only says why."""
        if source is None or not columns:
            return []
        require_rows(actor, source, self._config())
        found = []
        for asked in columns:
            try:
                found.append(self._read(actor, source, asked, search))
            except CounterfoilError as error:
                found.append(Choices(table=asked.table, column=asked.column, problem=error.message))
        return found

    def _read(self, actor: Actor, source: str, asked: AskedColumn, search: str) -> Choices:
        with self._store.read() as db:
            tables = self._catalogs.granted(db, actor, source)
        version = tables.get(asked.table)
        read = partial(self._queries.measure, actor, source)
        with self._queries.turn(actor):
            values, complete = frequent_values(version.definition, tables.source.dialect, read, asked.column, search)
        with self._store.write() as db:
            receipt = Receipt("read_profile", version.name, version.version, evidence=f"the values of {asked.column}")
            write_receipt(db, actor.name, None, receipt)
        is_listed_in_profile = complete and not search and 0 < len(values) <= MOST_CATEGORIES
        return Choices(
            table=asked.table,
            column=asked.column,
            values=[Choice(value=each.value, rows=each.rows) for each in values],
            complete=complete,
            avoidable=is_listed_in_profile and not self._config().values_to_models(source),
        )
