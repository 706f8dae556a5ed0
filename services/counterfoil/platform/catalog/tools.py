"""Tools that read tables and documents."""

from functools import lru_cache
from itertools import islice
from typing import Any

from pydantic import Field

from counterfoil.platform.catalog.documents import visible_document
from counterfoil.platform.catalog.models import Document, TableVersion
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.receipts import Receipt
from counterfoil.platform.store.database import Store
from counterfoil.platform.tools.tool import Arguments, Caller, Reading, Tool
from counterfoil.sql.ddl.render import create_statement
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.table_ref import TableRef
from counterfoil.sql.tables import Table

MOST_MATCHES = 15
MOST_COLUMNS_LISTED = 25


class SearchTables(Arguments):
    """Find tables by words in their names, columns and comments. Lists each with its first columns."""

    query: str = Field(max_length=1_000, description="A few words, in the language of the names or comments.")


class ReadTable(Arguments):
    """Read a table's trusted definition: columns, types, keys and comments."""

    name: str


class ReadDocument(Arguments):
    """Read one of the source's documents."""

    name: str


class CatalogTools:
    def __init__(self, store: Store, catalogs: Catalogs) -> None:
        self._store = store
        self._catalogs = catalogs

    def tools(self) -> list[Tool[Any]]:
        return [
            Tool("search_tables", SearchTables, self._search_tables),
            Tool("read_table", ReadTable, self._read_table),
            Tool("read_document", ReadDocument, self._read_document),
        ]

    def _search_tables(self, caller: Caller, arguments: SearchTables) -> Reading:
        with self._store.read() as db:
            tables = self._catalogs.granted(db, caller.actor, caller.source)
        lines = [_one_line(version.definition) for version in islice(tables.search(arguments.query), MOST_MATCHES)]
        text = "\n".join(lines) or "No table matches. Try other words, or those of the table names listed earlier."
        return Reading(caller, text, Receipt("search", "tables", evidence=arguments.query))

    def _read_table(self, caller: Caller, arguments: ReadTable) -> Reading:
        table = TableRef.parse(arguments.name, caller.source)
        with self._store.read() as db:
            tables = self._catalogs.granted(db, caller.actor, table.source)
        return table_reading(caller, tables.get(table.name), tables.source.dialect, table.source)

    def _read_document(self, caller: Caller, arguments: ReadDocument) -> Reading:
        with self._store.read() as db:
            visible_source(db, caller.actor, caller.source)
            return document_reading(caller, visible_document(db, caller.actor, caller.source, arguments.name))


def table_reading(caller: Caller, version: TableVersion, dialect: Dialect, source: str | None = None) -> Reading:
    name, text = version.name, _definition(version.definition, dialect)
    if source and source != caller.source:
        name = str(TableRef(source, name))
        text = f"-- {name} is in another source ({dialect}). Only a sync can write to it.\n{text}"
    return Reading(caller, text, Receipt("read_table", name, version.version, version.sha256))


def document_reading(caller: Caller, document: Document) -> Reading:
    receipt = Receipt("read_document", document.name, document.version, document.sha256)
    return Reading(caller, f"Document {document.name}:\n{document.text}", receipt)


@lru_cache(maxsize=2_000)
def _definition(table: Table, dialect: Dialect) -> str:
    return create_statement(table, dialect) + ";"


def _one_line(table: Table) -> str:
    names = [column.name for column in table.columns[:MOST_COLUMNS_LISTED]]
    more = [f"and {len(table.columns) - len(names)} more"] if len(table.columns) > len(names) else []
    comment = f" -- {' '.join(table.comment.split())[:200]}" if table.comment else ""
    return f"{table.qualified_name} ({', '.join(names + more)}){comment}"
