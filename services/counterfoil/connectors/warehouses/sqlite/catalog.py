"""The catalog of a SQLite file."""

import sqlite3

from counterfoil.connectors.warehouses.catalog import CatalogRequest, tables_in, with_views
from counterfoil.connectors.warehouses.sqlite.session import connect
from counterfoil.sql.tables import Column, Table


def read(request: CatalogRequest) -> tuple[Table, ...]:
    with connect(request.address, "read", request.seconds) as session:
        database = session.connection
        database.set_authorizer(None)  # Describing a view takes a PRAGMA, which a session denies.
        script = database.execute("SELECT tbl_name, sql FROM sqlite_master WHERE sql NOT NULL AND type != 'trigger'")
        tables, views = tables_in([sql for _, sql in request.wanted(script)], "sqlite"), []
        for (name,) in request.wanted(session.fetch("SELECT name FROM sqlite_master WHERE type = 'view'")):
            try:
                columns = database.execute("SELECT name, type FROM pragma_table_info(?)", (name,)).fetchall()
            except sqlite3.OperationalError:
                continue  # The view selects from something that is gone, so no query can use it.
            views.append(Table(name, tuple(Column(*column) for column in columns), kind="view"))
    return with_views(tables, views)
