"""DuckDB's tables and views as a change of definitions needs them."""

from collections import defaultdict
from collections.abc import Sequence

from counterfoil.connectors.duck import literal
from counterfoil.connectors.warehouses.duckdb.session import DuckdbSession
from counterfoil.sql.ddl.cursor import Path
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.schema.live import Attachment, Live, LiveObject
from counterfoil.sql.schema.views import standing_on

_HERE = "database_name = current_database()"
_OBJECTS = f"""
    SELECT schema_name, table_name, 'table', sql, comment FROM duckdb_tables() WHERE {_HERE}
    UNION ALL SELECT schema_name, view_name, 'view', sql, comment FROM duckdb_views() WHERE {_HERE} AND NOT internal
"""
_INDEXES = f"SELECT schema_name, table_name, index_name, sql FROM duckdb_indexes() WHERE {_HERE} ORDER BY ALL"
_COMMENTS = f"""
    SELECT schema_name, table_name, column_name, comment FROM duckdb_columns()
    WHERE {_HERE} AND comment IS NOT NULL ORDER BY ALL
"""


def read(session: DuckdbSession, paths: Sequence[Path]) -> Live:
    attached = defaultdict[Path, list[Attachment]](list)
    for schema, table, name, sql in session.fetch(_INDEXES):
        attached[schema, table].append(Attachment("index", sql.rstrip(";"), name))
    for schema, table, column, comment in session.fetch(_COMMENTS):
        sql = f"COMMENT ON COLUMN {quote_path((schema, table, column), 'duckdb')} IS {literal(comment)}"
        attached[schema, table].append(Attachment("comment", sql, column))
    found = {}
    for schema, name, kind, sql, comment in session.fetch(_OBJECTS):
        if comment is not None:
            described = f"COMMENT ON {kind.upper()} {quote_path((schema, name), 'duckdb')} IS {literal(comment)}"
            attached[schema, name].append(Attachment("comment", described))
        path = (name,) if schema == "main" else (schema, name)
        found[_key(path)] = LiveObject(path, kind, sql.rstrip("; \n"), tuple(attached[schema, name]))
    views = standing_on(paths, [each for each in found.values() if each.kind == "view"], "duckdb")
    schemas = frozenset(name for (name,) in session.fetch(f"SELECT schema_name FROM duckdb_schemas() WHERE {_HERE}"))
    return Live({path: found.get(_key(path)) for path in paths}, tuple(views), schemas)


def limit_lock_wait(session: DuckdbSession, seconds: float) -> None:
    """The session has had the file to itself since it opened."""


def is_lock_timeout(error: Exception) -> bool:
    return False


def _key(path: Path) -> Path:
    return tuple(part.casefold() for part in ("main", *path)[-2:])
