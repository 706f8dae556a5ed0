"""MySQL and MariaDB. Their EXPLAIN runs subqueries and derived tables, so statements are only prepared."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from unicodedata import combining, normalize

import pymysql
import sqlalchemy
from pymysql.cursors import Cursor

from counterfoil.connectors.warehouses.addresses import parse_address
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.mysql.session import connect
from counterfoil.connectors.warehouses.planning import FORBIDDEN, UNREACHABLE, Planner, PlanStep, PlanTarget, timed_out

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
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    with ExitStack() as stack:
        try:
            session = stack.enter_context(connect(parse_address(target.url, "url"), "trial", target.seconds))
        except sqlalchemy.exc.DBAPIError:
            raise Unplanned(UNREACHABLE) from None
        session.limit_queries(target.seconds)
        yield partial(_plan, session.cursor, target)


def _plan(cursor: Cursor, target: PlanTarget, step: PlanStep) -> None:
    defines = step.changes_temporary_table
    if step.kind == "set" or (step.temporary and not defines):
        return
    if not (step.has_plan or defines):
        raise step.no_plan
    # On its own, VALUES has another syntax than in an INSERT.
    if step.query and not re.match(r"(?i)VALUES?\b", step.query):
        _prepare(cursor, target, step.query, "READ ONLY")
    if step.kind == "query":
        _prepare(cursor, target, step.sql, "READ ONLY")
    elif step.has_plan and _may_call_stored_code(cursor, step.sql):
        # Only a write to a temporary table can be prepared without letting that code write.
        if defines or not step.writes_only_temporary:
            raise Unplanned("preparing a write may run the stored functions or views that it names")
        _prepare(cursor, target, step.sql, "READ ONLY")
    else:
        _prepare(cursor, target, step.without_rows if defines else step.sql, "READ WRITE", execute=defines)


def _may_call_stored_code(cursor: Cursor, sql: str) -> bool:
    """A write cannot be prepared in a read-only transaction, and outside one a stored function could write."""
    words = set(re.findall(r"\w+", _plain(sql)))
    cursor.execute(CODE_THAT_RUNS)
    return any(words.issuperset(re.findall(r"\w+", _plain(name))) for (name,) in cursor.fetchall())


def _plain(text: str) -> str:
    """Routine names ignore case and accents."""
    return "".join(letter for letter in normalize("NFKD", text.casefold()) if not combining(letter))


def _prepare(cursor: Cursor, target: PlanTarget, sql: str, access: str, execute: bool = False) -> None:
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
            raise SqlRefused(re.sub("; check the manual .* to use", "", message)) from None
        raise Unplanned(f"it stopped with error {number}") from None
