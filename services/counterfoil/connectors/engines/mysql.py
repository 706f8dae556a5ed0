"""MySQL and MariaDB. Their EXPLAIN runs subqueries and derived tables, so statements are only prepared."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from unicodedata import combining, normalize

import pymysql
import sqlalchemy
from sqlalchemy.engine.interfaces import DBAPICursor

from counterfoil.connectors.engines.step import (
    FORBIDDEN,
    UNREACHABLE,
    Planner,
    Refused,
    Step,
    Target,
    Unplanned,
    timed_out,
)
from counterfoil.connectors.warehouse.mysql import limit_queries, settle

DENIED = {1044, 1142, 1143, 1227, 1345, 1370}
TIMED_OUT = {1205, 1969, 2013, 3024}
READ_ONLY = 1792
# Faults of the statement that lack an SQLSTATE of class 21 or 42, such as an ambiguous name or a misplaced aggregate.
FAULTS = {1052, 1093, 1111, 1221, 1273, 1267, 1288, 1471, 3065, 3105, 3593, 4015, 4016}
# The temporary table exists already, or a subquery has several rows, which would tell of the data.
CIRCUMSTANCES = {1050, 1242}
CODE_THAT_RUNS = """
    SELECT routine_name FROM information_schema.routines WHERE routine_type = 'FUNCTION'
    UNION SELECT table_name FROM information_schema.views WHERE table_schema <> 'sys'
"""


@contextmanager
def connect(target: Target) -> Iterator[Planner]:
    url = sqlalchemy.make_url(target.url).set(drivername="mysql+pymysql")
    timeouts = dict.fromkeys(("connect_timeout", "read_timeout", "write_timeout"), target.seconds)
    try:
        connection = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args=timeouts).connect()
    except sqlalchemy.exc.DBAPIError:
        raise Unplanned(UNREACHABLE) from None
    with connection:
        cursor = connection.connection.cursor()
        settle(cursor)
        limit_queries(cursor, target.seconds, is_mariadb=getattr(connection.dialect, "is_mariadb", False))
        yield partial(_plan, cursor, target)


def _plan(cursor: DBAPICursor, target: Target, step: Step) -> None:
    defines = step.temporary and step.kind == "create_table"
    if step.kind == "set" or (step.temporary and not defines):
        return
    if not (step.has_plan or defines):
        raise step.no_plan
    if step.query:
        _prepare(cursor, target, step.query, "READ ONLY")
    if step.kind == "query":
        _prepare(cursor, target, step.sql, "READ ONLY")
    elif _may_call_stored_code(cursor, step.sql):
        raise Unplanned("preparing a write may run the stored functions or views that it names")
    else:
        _prepare(cursor, target, step.without_rows if defines else step.sql, "READ WRITE", execute=defines)


def _may_call_stored_code(cursor: DBAPICursor, sql: str) -> bool:
    """A write cannot be prepared in a read-only transaction, and outside one a stored function could write."""
    words = set(re.findall(r"\w+", _plain(sql)))
    cursor.execute(CODE_THAT_RUNS)
    return any(words.issuperset(re.findall(r"\w+", _plain(name))) for (name,) in cursor.fetchall())


def _plain(text: str) -> str:
    """Routine names ignore case and accents."""
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))


def _prepare(cursor: DBAPICursor, target: Target, sql: str, access: str, execute: bool = False) -> None:
    try:
        cursor.execute(f"START TRANSACTION {access}")
        cursor.execute("PREPARE counterfoil FROM %s", [sql])
        if execute:
            cursor.execute("EXECUTE counterfoil")
    except pymysql.Error as error:
        number, message = error.args[0], str(error.args[-1])
        if number in DENIED:
            raise Unplanned(FORBIDDEN) from None
        if number in TIMED_OUT:
            raise timed_out(target) from None
        if number == READ_ONLY:
            raise Unplanned("it locks rows, or calls a function that writes") from None
        if number in FAULTS or (number not in CIRCUMSTANCES and (error.sqlstate or "").startswith(("21", "42"))):
            raise Refused(re.sub("; check the manual .* to use", "", message)) from None
        raise Unplanned(f"it stopped with error {number}") from None
