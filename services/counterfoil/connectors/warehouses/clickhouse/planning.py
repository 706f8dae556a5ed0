"""ClickHouse, which analyses only queries, and runs their scalar subqueries as it does so."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from counterfoil.connectors.warehouses.addresses import parse_address
from counterfoil.connectors.warehouses.clickhouse.client import CANNOT_SET_LIMITS, Connection, ServerError
from counterfoil.connectors.warehouses.errors import ConnectionFailed, SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import FORBIDDEN, UNREACHABLE, Planner, PlanStep, PlanTarget

# A subquery is stopped at its first row, and may not answer from a part's statistics instead.
READS_NOTHING: dict[str, int] = {
    "max_bytes_to_read": 1,
    "optimize_trivial_count_query": 0,
    "optimize_use_implicit_projections": 0,
}
FAULT = re.compile(
    r"SYNTAX_ERROR|(UNKNOWN|AMBIGUOUS|ILLEGAL)_\w+|\w*(MISMATCH|DOESNT_MATCH|ARGUMENTS)\w*|NOT_AN_AGGREGATE"
    r"|NO_COMMON_TYPE|INVALID_JOIN_ON_EXPRESSION|MULTIPLE_EXPRESSIONS_FOR_ALIAS|CYCLIC_ALIASES"
)
REASONS = {
    "ACCESS_DENIED": FORBIDDEN,
    "READONLY": CANNOT_SET_LIMITS,
    "TOO_MANY_BYTES": "analysing it would read rows, for a scalar subquery",
}


@contextmanager
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    try:
        with closing(Connection(parse_address(target.url, "its url"), target.seconds)) as connection:
            connection.set(READS_NOTHING)
            connection.forbid_writes()
            yield partial(_plan, connection)
    except ConnectionFailed as error:
        raise Unplanned(CANNOT_SET_LIMITS if error.message == CANNOT_SET_LIMITS else UNREACHABLE) from None
    except ServerError:
        raise Unplanned(UNREACHABLE) from None


def _plan(connection: Connection, step: PlanStep) -> None:
    query = step.sql if step.kind == "query" else step.query
    if query is None:
        raise step.no_plan
    try:
        # Unlike EXPLAIN, this does not run the subquery of an IN.
        connection.command(f"DESCRIBE ({query}\n)")
    except ConnectionFailed:
        raise Unplanned(UNREACHABLE) from None
    except ServerError as error:
        if FAULT.fullmatch(error.name) and error.name != "UNKNOWN_SETTING":
            raise SqlRefused(str(error)) from None
        raise Unplanned(REASONS.get(error.name, f"it stopped with {error.name}")) from None
    if step.kind != "query":
        raise Unplanned("it accepts the query, but cannot plan the write around it")
