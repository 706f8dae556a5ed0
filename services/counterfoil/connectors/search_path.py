"""In which schema a warehouse finds a table whose name is written without one."""

from collections.abc import Mapping

from counterfoil.connectors.readers.reading import read_rows
from counterfoil.connectors.readers.request import Request
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import literal
from counterfoil.sql.tables import Table

_FINDS: dict[Dialect, str] = {
    "postgres": """
        SELECT {name}, CAST(nspname AS text)
        FROM pg_catalog.pg_class JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
        WHERE relname = {name} AND pg_table_is_visible(pg_class.oid)
    """,
    "duckdb": """
        SELECT {name}, table_schema FROM information_schema.tables
        WHERE table_schema = current_schema() AND lower(table_name) = lower({name})
    """,
    # A dump is often loaded into a database of another name. That is the same table, unless both databases are there.
    "mysql": """
        SELECT {name}, table_schema FROM information_schema.tables
        WHERE table_schema = DATABASE() AND table_name = {name}
            AND EXISTS (SELECT 1 FROM information_schema.schemata WHERE schema_name = {schema} OR {schema} = '')
    """,
}


def schemas_found(url: str, dialect: Dialect, expected: Mapping[str, Table], seconds: float) -> dict[str, str]:
    """The schema for each name that finds a table. `expected` holds the definition that each name was taken for."""
    if not expected or dialect not in _FINDS:
        return {}
    selects = (
        _FINDS[dialect].format(name=literal(name, dialect), schema=literal("".join(table.namespace[-1:]), dialect))
        for name, table in expected.items()
    )
    found = read_rows(dialect, Request("UNION ALL".join(selects), seconds, len(expected), url))
    return {str(name): str(schema) for name, schema in found.rows}
