"""MySQL and MariaDB."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import cast

import pymysql
import sqlalchemy
from pymysql.cursors import SSCursor
from sqlalchemy.engine.interfaces import DBAPICursor

from counterfoil.connectors.warehouse.mysql_tables import is_undoable
from counterfoil.connectors.warehouse.mysql_zone import is_in_zone as is_in_zone
from counterfoil.connectors.warehouse.mysql_zone import set_zone
from counterfoil.connectors.warehouse.session import Rollback, Session

# These modes move the end of a string, and so would read SQL otherwise than it was checked and escaped.
QUOTING_MODES = {"NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL"}
INCOMPLETE_ROLLBACK = 1196
DEADLOCK = 1213
NOT_SUPPORTED = 1235


@contextmanager
def connect(url: sqlalchemy.URL, seconds: float) -> Iterator[Session]:
    engine = sqlalchemy.create_engine(
        url.set(drivername="mysql+pymysql"),
        poolclass=sqlalchemy.NullPool,
        pool_reset_on_return=None,
        connect_args={"connect_timeout": min(seconds, 30), "charset": "utf8mb4", "local_infile": False},
    )
    with engine.connect() as held:
        connection = cast("pymysql.Connection[pymysql.cursors.Cursor]", held.connection.driver_connection)
        cursor = connection.cursor()
        cursor.execute("SELECT CONNECTION_ID()")
        ((thread,),) = cursor.fetchall()
        settle(cursor)
        if getattr(held.dialect, "is_mariadb", False):
            cursor.execute("SET max_statement_time = %s", [seconds + 1])
        cursor.execute("START TRANSACTION")
        yield Session(
            connection,
            partial(_execute, connection.cursor(SSCursor)),
            connection.commit,
            partial(_kill_query, engine, int(thread)),
            is_refusal=lambda error: error.args[:1] == (DEADLOCK,),
            set_zone=partial(set_zone, connection),
            roll_back=partial(_roll_back, cursor),
            is_undoable=partial(is_undoable, cursor),
            try_lock=partial(_try_lock, cursor),
            ping=partial(cursor.execute, "SELECT 1"),
        )


def settle(cursor: pymysql.cursors.Cursor | DBAPICursor) -> None:
    """Whatever the server's defaults, quotes mean what they did when checked, and no value is cut to fit."""
    cursor.execute("SELECT @@sql_mode")
    modes = {*cursor.fetchall()[0][0].split(","), "STRICT_ALL_TABLES"} - QUOTING_MODES - {""}
    cursor.execute("SET sql_mode = %s, autocommit = 0, group_concat_max_len = 4294967295", [",".join(modes)])


def limit_queries(cursor: pymysql.cursors.Cursor | DBAPICursor, seconds: float, *, is_mariadb: bool) -> None:
    if is_mariadb:
        cursor.execute("SET max_statement_time = %s", [seconds])
    else:
        cursor.execute("SET max_execution_time = %s", [math.ceil(seconds * 1000)])


def _execute(cursor: SSCursor, sql: str) -> int:
    cursor.execute(sql)  # Without arguments the driver leaves % alone.
    if cursor.description is None:
        return cursor.rowcount
    returned = sum(1 for _ in cursor)
    return returned if sql.lstrip()[:6].upper() in ("INSERT", "DELETE", "REPLAC") else 0


def _try_lock(cursor: pymysql.cursors.Cursor, name: str) -> bool:
    """A lock's name holds for the whole server, and has at most 64 characters."""
    try:
        cursor.execute("SELECT GET_LOCK(SHA2(CONCAT_WS(' ', DATABASE(), %s), 256), 0)", [name])
    except pymysql.Error as error:
        if error.args[0] != NOT_SUPPORTED:  # A Galera cluster has no such locks.
            raise
        return True
    return bool(cursor.fetchall()[0][0])


def _kill_query(engine: sqlalchemy.Engine, thread: int) -> None:
    with engine.connect() as other:
        other.exec_driver_sql(f"KILL QUERY {thread}")


def _roll_back(cursor: pymysql.cursors.Cursor) -> Rollback:
    """Only the server's answer tells whether a table without transactions was written."""
    try:
        cursor.execute("ROLLBACK")
        cursor.execute("SHOW WARNINGS")
    except pymysql.Error:
        return "unknown"
    return "partial" if any(code == INCOMPLETE_ROLLBACK for _, code, _ in cursor.fetchall()) else "whole"
