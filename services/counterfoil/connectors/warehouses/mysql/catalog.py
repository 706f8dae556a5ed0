"""The catalog of MySQL, MariaDB, and the engines that speak their protocol, such as StarRocks and Doris."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pymysql import OperationalError
from pymysql.cursors import Cursor

from counterfoil.connectors.warehouses.catalog import CatalogRequest, tables_in, with_views
from counterfoil.connectors.warehouses.errors import WarehouseError
from counterfoil.connectors.warehouses.mysql.session import open_cursor
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.tables import Column, Table


def read(request: CatalogRequest) -> tuple[Table, ...]:
    if not (database := request.address.database):
        raise WarehouseError("its url names no database; add one, as in mysql://user@host/shop")
    with open_cursor(request.address, request.seconds, gives_up_waiting=True) as cursor:
        if request.dialect == "mysql":
            cursor.execute("SET SESSION sql_mode = '', sql_quote_show_create = 1")
            cursor.execute("START TRANSACTION READ ONLY")
        if request.only is None:
            return _current_database(cursor, request)
        found: list[Table] = []
        for namespace in {table.namespace for table in request.only}:
            cursor.execute(f"USE {quote_path(namespace[-1:] or (database,), 'mysql')}")
            found += (replace(table, namespace=namespace) for table in _current_database(cursor, request))
        return tuple(found)


def _current_database(cursor: Cursor, request: CatalogRequest) -> tuple[Table, ...]:
    script: list[str] = []
    views = []
    cursor.execute("SHOW FULL TABLES")
    for name, kind, *_ in request.wanted(cursor.fetchall()):
        if kind == "VIEW":
            views.append(_view(cursor, name, script))
        elif kind != "SEQUENCE":
            script.append(_show(cursor, "CREATE TABLE", name)[0][1])
    script.sort(key=lambda sql: not sql.startswith("CREATE TABLE"))
    return with_views(tables_in(script, request.dialect), [view for view in views if view.columns])


def _view(cursor: Cursor, name: str, script: list[str]) -> Table:
    columns: tuple[Column, ...] = ()
    try:
        columns = tuple(Column(*row[:2]) for row in _show(cursor, "COLUMNS FROM", name))
        script.append(_show(cursor, "CREATE VIEW", name)[0][1])
    except OperationalError:
        # A broken view has no columns, and a reader without SHOW VIEW sees the columns but not the query.
        if not cursor.connection.open:
            raise
    return Table(name, columns, kind="view")


def _show(cursor: Cursor, what: str, name: str) -> Sequence[Sequence[Any]]:
    cursor.execute(f"SHOW {what} {quote_path((name,), 'mysql')}")
    return cursor.fetchall()
