"""MySQL and MariaDB."""

import time
from contextlib import suppress

import pymysql
from pymysql.constants import FIELD_TYPE
from pymysql.cursors import SSCursor
from sqlalchemy import URL

from counterfoil.connectors.readers.request import Failed, Request, collected, refuse_functions
from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.warehouse.mysql import connect, limit_queries
from counterfoil.connectors.warehouse.session import Session

TIMED_OUT = {1969, 3024}
_STORED_FUNCTIONS = """
    SELECT routine_name FROM information_schema.routines
    WHERE routine_type = 'FUNCTION' AND LOWER(routine_name) IN %s
"""


def read(url: URL, request: Request) -> Rows:
    with connect(url, request.seconds) as session:
        connection = session.connection
        connection.decoders[FIELD_TYPE.TIME] = str  # The driver would make a time of day a length of time.
        setup = connection.cursor()
        setup.execute("START TRANSACTION READ ONLY")
        if request.calls:
            setup.execute(_STORED_FUNCTIONS, [tuple(request.calls)])
            refuse_functions(setup.fetchall())
        limit_queries(setup, request.seconds, is_mariadb="MariaDB" in connection.get_server_info())
        setup.execute("SET @counterfoil_key = %s, sql_select_limit = %s", [request.key, request.max_rows + 1])
        try:
            return _fetch(session, request)
        except pymysql.Error as error:
            if not connection.open:
                raise
            if error.args[0] in TIMED_OUT:
                raise Failed("timeout") from None
            try:
                setup.execute("PREPARE reads_no_row FROM %s", [request.sql])
            except pymysql.Error as fault:
                raise Failed("sql", str(fault.args[-1])) from None
            raise Failed("data", str(error.args[-1])) from None


def _fetch(session: Session, request: Request) -> Rows:
    cursor, deadline = session.connection.cursor(SSCursor), time.monotonic() + request.seconds
    cursor.execute(request.sql)
    rows = None
    try:
        rows = collected([column[0] for column in cursor.description], cursor, request.max_rows)
    finally:
        if rows is None or rows.truncated:  # Closing reads whatever the server still sends.
            session.cancel()
        with suppress(pymysql.Error):
            cursor.close()
    if time.monotonic() > deadline:  # A function that is interrupted may give NULL in place of an error.
        raise Failed("timeout")
    return rows
