"""Table definitions from a live source.

Where an engine can print its own DDL, that goes through the dump reader, so a source and its dump cannot disagree.
"""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from counterfoil.connectors.addresses import describe, existing_file, parse_address
from counterfoil.connectors.engines.choice import ENGINES
from counterfoil.connectors.waiting import within
from counterfoil.errors import CounterfoilError, Unavailable
from counterfoil.sql.ddl.reader import read_definitions
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Column, Table

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection

TIMEOUT_SECONDS = 120.0

Wanted = Collection[Table] | None
_Query = Callable[[str], Sequence[Sequence[Any]]]
_DRIVERS = {"postgres": "postgresql+psycopg", "postgresql": "postgresql+psycopg"} | dict.fromkeys(
    ("mysql", "mariadb"), "mysql+pymysql"
)
_DUCKDB_DDL = """
    SELECT table_name, format('USE "{}"; {}', replace(schema_name, '"', '""'), sql) FROM (
        SELECT 1 AS step, database_name, schema_name, table_name, sql FROM duckdb_tables()
        UNION ALL SELECT 2, database_name, schema_name, table_name, sql FROM duckdb_indexes() WHERE is_unique
        UNION ALL SELECT 3, database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
        UNION ALL SELECT 4, database_name, schema_name, table_name,
            'COMMENT ON TABLE "' || replace(table_name, '"', '""')
            || '" IS ''' || replace(comment, '''', '''''') || '''' FROM duckdb_tables()
        UNION ALL SELECT 4, database_name, schema_name, table_name,
            'COMMENT ON COLUMN "' || replace(table_name, '"', '""')
            || '"."' || replace(column_name, '"', '""') || '" IS ''' || replace(comment, '''', '''''') || ''''
            FROM duckdb_columns()
    ) WHERE database_name = current_database() AND sql IS NOT NULL ORDER BY step, schema_name, sql
"""
_CLICKHOUSE_DDL = """
    SELECT create_table_query FROM system.tables
    WHERE lower(database) NOT IN ('system', 'information_schema') AND NOT is_temporary AND name NOT LIKE '.inner%'
        AND engine != 'Dictionary' AND create_table_query != ''
    ORDER BY engine LIKE '%View', database, name
"""
_DUCKDB_COLUMNS = """
    SELECT table_name, schema_name, list([column_name, data_type] ORDER BY column_index) FROM duckdb_columns()
    WHERE database_name = current_database() AND table_oid IN (SELECT view_oid FROM duckdb_views() WHERE NOT internal)
    GROUP BY ALL ORDER BY schema_name, table_name
"""


def read_catalog(
    url: str, dialect: Dialect, timeout: float = TIMEOUT_SECONDS, only: Wanted = None
) -> tuple[Table, ...]:
    """Every table and view that the connection can see. It reads no rows and writes nothing.

    With `only`, it may leave out the tables that have other names, which is much quicker.
    """
    import sqlalchemy

    try:
        address = parse_address(url, "its url")
    except ValueError as error:
        raise _unavailable(str(error)) from None
    address = address.set(drivername=_DRIVERS.get(address.drivername, address.drivername))
    read = _READERS.get(address.get_backend_name(), _reflect)
    if address.get_backend_name() == "sc":  # SQLAlchemy does not know Spark's `/;name=value`.
        read = partial(_read_spark, url)
    try:
        return within(timeout, partial(read, address, dialect, timeout, only))
    except CounterfoilError:
        raise
    except TimeoutError:
        raise _unavailable(f"it did not answer in {timeout:g} s; check its url, or import a dump") from None
    except (ImportError, sqlalchemy.exc.NoSuchModuleError):
        extra = next((each.module for each in ENGINES if address.get_backend_name() in each.schemes), None)
        remedy = f"run pip install 'counterfoil[{extra}]'" if extra else "install one"
        raise _unavailable(f"no driver for {address.drivername} is installed; {remedy}, or import a dump") from None
    except Exception as error:  # drivers share no base class
        raise _unavailable(f"{describe(error, address)}; check its url and permissions") from None


def _read_sqlite(address: "URL", dialect: Dialect, timeout: float, only: Wanted) -> tuple[Table, ...]:
    import sqlite3

    with closing(sqlite3.connect(f"{existing_file(address).as_uri()}?mode=ro", uri=True, timeout=timeout)) as database:
        script = database.execute("SELECT tbl_name, sql FROM sqlite_master WHERE sql NOT NULL AND type != 'trigger'")
        tables, views = _defined([sql for _, sql in _wanted(script, only)], "sqlite"), []
        for (name,) in _wanted(database.execute("SELECT name FROM sqlite_master WHERE type = 'view'"), only):
            try:
                columns = database.execute("SELECT name, type FROM pragma_table_info(?)", (name,)).fetchall()
            except sqlite3.OperationalError:
                continue  # it selects from something that is gone, so no query can use it
            views.append(Table(name, tuple(Column(*column) for column in columns), kind="view"))
    return _with_views(tables, views)


def _read_duckdb(address: "URL", dialect: Dialect, timeout: float, only: Wanted) -> tuple[Table, ...]:
    from counterfoil.connectors.duck import open_file

    with open_file(existing_file(address), time.monotonic() + timeout, read_only=True) as database:
        tables = _defined([sql for _, sql in _wanted(database.execute(_DUCKDB_DDL).fetchall(), only)], "duckdb")
        views = [
            Table(name, tuple(Column(*column) for column in columns), () if schema == "main" else (schema,), "view")
            for name, schema, columns in _wanted(database.execute(_DUCKDB_COLUMNS).fetchall(), only)
        ]
    return _with_views(tables, views)


def _read_postgres(address: "URL", dialect: Dialect, timeout: float, only: Wanted) -> tuple[Table, ...]:
    if dialect != "postgres":
        return _reflect(address, dialect, timeout, only)
    with _connect(address, connect_timeout=max(2, round(timeout))) as connection:
        query = partial(_rows, connection)
        query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        query(f"SET LOCAL statement_timeout = {round(timeout * 1000)}")
        query("SET LOCAL search_path = ''; SET LOCAL standard_conforming_strings = on; SET LOCAL jit = off")
        names = None if only is None else [table.name.lower() for table in only]
        connection.exec_driver_sql("SELECT set_config('counterfoil.only', %s::text[]::text, true)", (names,))
        script = query(files(__package__).joinpath("postgres_catalog.sql").read_text(encoding="utf-8"))
        return _defined([sql for (sql,) in script], dialect)


def _read_mysql(address: "URL", dialect: Dialect, timeout: float, only: Wanted) -> tuple[Table, ...]:
    if not address.database:
        raise _unavailable("its url names no database; add one, as in mysql://user@host/shop")
    limits = {"connect_timeout": timeout, "read_timeout": timeout} if address.get_driver_name() == "pymysql" else {}
    with _connect(address, **limits) as connection:
        query = partial(_rows, connection)
        if dialect == "mysql":
            query("SET SESSION sql_mode = '', sql_quote_show_create = 1")
            query("START TRANSACTION READ ONLY")
        if only is None:
            return _mysql_database(query, dialect, only)
        found: list[Table] = []
        for namespace in {table.namespace for table in only}:
            query(f"USE {quote_path(namespace[-1:] or (address.database,), 'mysql')}")
            tables = _mysql_database(query, dialect, only)
            found += (replace(table, namespace=namespace) for table in tables)
        return tuple(found)


def _mysql_database(query: _Query, dialect: Dialect, only: Wanted) -> tuple[Table, ...]:
    script: list[str] = []
    views = []
    for name, kind, *_ in _wanted(query("SHOW FULL TABLES"), only):
        if kind == "VIEW":
            views.append(_mysql_view(query, name, script))
        elif kind != "SEQUENCE":
            script.append(query(f"SHOW CREATE TABLE {quote_path((name,), 'mysql')}")[0][1])
    script.sort(key=lambda sql: not sql.startswith("CREATE TABLE"))
    return _with_views(_defined(script, dialect), [view for view in views if view.columns])


def _mysql_view(query: _Query, name: str, script: list[str]) -> Table:
    from sqlalchemy.exc import OperationalError

    columns: tuple[Column, ...] = ()
    try:
        columns = tuple(Column(*row[:2]) for row in query(f"SHOW COLUMNS FROM {quote_path((name,), 'mysql')}"))
        script.append(query(f"SHOW CREATE VIEW {quote_path((name,), 'mysql')}")[0][1])
    except OperationalError as error:
        # A broken view has no columns, and a reader without SHOW VIEW sees the columns but not the query.
        if error.connection_invalidated:
            raise
    return Table(name, columns, kind="view")


def _read_clickhouse(address: "URL", dialect: Dialect, timeout: float, only: Wanted) -> tuple[Table, ...]:
    import clickhouse_connect

    limits = {"connect_timeout": math.ceil(timeout), "send_receive_timeout": math.ceil(timeout)}
    url = address.render_as_string(hide_password=False)
    with closing(clickhouse_connect.get_client(dsn=url, query_retries=0, **limits)) as client:
        return _defined([sql for (sql,) in client.query(_CLICKHOUSE_DDL).result_rows], dialect)


def _read_spark(url: str, address: "URL", dialect: Dialect, timeout: float, only: Wanted) -> tuple[Table, ...]:
    from pyspark.errors import AnalysisException
    from pyspark.sql.connect.session import SparkSession

    def definition(name: str) -> str:
        try:
            return str(session.sql(f"SHOW CREATE TABLE {name}").collect()[0][0])
        except AnalysisException:  # Spark has no syntax of its own for some of Hive's tables.
            return str(session.sql(f"SHOW CREATE TABLE {name} AS SERDE").collect()[0][0])

    session = SparkSession(url)
    session.client.set_retry_policies([])
    try:
        databases = [row[0].strip("`") for row in session.sql("SHOW DATABASES").collect()]
        listed = (session.sql(f"SHOW TABLES IN {quote_path((name,), 'spark')}").collect() for name in databases)
        paths = [(row.namespace, row.tableName) for rows in listed for row in rows if not row.isTemporary]
        script = [definition(quote_path(path, "spark")) for path in paths]
    finally:
        session.stop()
    script.sort(key=lambda sql: sql.startswith("CREATE VIEW"))
    return tuple(replace(table, namespace=table.namespace[-1:]) for table in _defined(script, "spark"))


def _reflect(address: "URL", dialect: Dialect, timeout: float, only: Wanted) -> tuple[Table, ...]:
    from counterfoil.connectors.reflection import reflect

    with _connect(address) as connection:
        return reflect(connection, dialect)


_READERS: dict[str, Callable[["URL", Dialect, float, Wanted], tuple[Table, ...]]] = {
    "clickhouse": _read_clickhouse,
    "clickhousedb": _read_clickhouse,
    "sqlite": _read_sqlite,
    "duckdb": _read_duckdb,
    "postgresql": _read_postgres,
    "mysql": _read_mysql,
    "mariadb": _read_mysql,
}


def _wanted(rows: Iterable[Sequence[Any]], only: Wanted) -> list[Sequence[Any]]:
    """Each row starts with a table's name."""
    names = {table.name.lower() for table in only or ()}
    return [row for row in rows if only is None or row[0].lower() in names]


def _defined(script: list[str], dialect: Dialect) -> tuple[Table, ...]:
    dump = read_definitions("\n;\n".join(script), dialect)
    for skipped in dump.skipped:
        if skipped.unreadable and " VIEW " not in skipped.reason.partition(":")[0]:
            raise _unavailable(f"{skipped.reason}; import a dump without that statement instead")
    return dump.tables


def _with_views(tables: tuple[Table, ...], views: list[Table]) -> tuple[Table, ...]:
    """The engine knows a view's columns for certain, where the reader can only derive them."""
    read = {table.qualified_name: table for table in tables if table.kind == "view"}
    return (
        *(table for table in tables if table.kind == "table"),
        *(replace(read.get(view.qualified_name, view), columns=view.columns) for view in views),
    )


@contextmanager
def _connect(address: "URL", **arguments: float) -> Iterator["Connection"]:
    from sqlalchemy import NullPool, create_engine

    with create_engine(address, poolclass=NullPool, connect_args=arguments).connect() as connection:
        yield connection


def _rows(connection: "Connection", sql: str) -> Sequence[Sequence[Any]]:
    result = connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
    return result.all() if result.returns_rows else []


def _unavailable(cause: str) -> Unavailable:
    return Unavailable("source_unavailable", f"cannot read the source's catalog: {cause}")
