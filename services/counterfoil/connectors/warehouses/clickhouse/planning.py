"""ClickHouse, which analyses only queries, and runs their scalar subqueries as it does so."""

import math
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError

from counterfoil.connectors.warehouses.clickhouse.client import open_client
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import FORBIDDEN, UNREACHABLE, Planner, PlanStep, PlanTarget

# A subquery is stopped at its first row, and may not answer from a part's statistics instead.
READS_NOTHING = {
    "readonly": 1,
    "max_bytes_to_read": 1,
    "read_overflow_mode": "throw",
    "optimize_trivial_count_query": 0,
    "optimize_use_implicit_projections": 0,
}
FAULT = re.compile(
    r"SYNTAX_ERROR|(UNKNOWN|AMBIGUOUS|ILLEGAL)_\w+|\w*(MISMATCH|DOESNT_MATCH|ARGUMENTS)\w*|NOT_AN_AGGREGATE"
    r"|NO_COMMON_TYPE|INVALID_JOIN_ON_EXPRESSION|MULTIPLE_EXPRESSIONS_FOR_ALIAS|CYCLIC_ALIASES"
)
MESSAGE = re.compile(
    r"DB::Exception: (.*?)(?:[.:,]? (?:Maybe you meant|In scope|In query|[Ww]hile |Expected )|\. \(|$)"
)
REASONS = {
    "ACCESS_DENIED": FORBIDDEN,
    "READONLY": "its user may not set limits on a query; give it readonly = 2",
    "TOO_MANY_BYTES": "analysing it would read rows, for a scalar subquery",
}


@contextmanager
def open_planner(target: PlanTarget) -> Iterator[Planner]:
    try:
        client = open_client(target.url, target.seconds)
    except DatabaseError:
        raise Unplanned(UNREACHABLE) from None
    with closing(client):
        yield partial(_plan, client, target)


def _plan(client: Client, target: PlanTarget, step: PlanStep) -> None:
    query = step.sql if step.kind == "query" else step.query
    if query is None:
        raise step.no_plan
    settings = READS_NOTHING | {"max_execution_time": math.ceil(target.seconds)}
    if any(name in client.server_settings and client.server_settings[name].readonly for name in settings):
        raise Unplanned(REASONS["READONLY"])
    try:
        # Unlike EXPLAIN, this does not run the subquery of an IN.
        client.raw_query(f"DESCRIBE ({query})", settings=settings)
    except OperationalError:
        raise Unplanned(UNREACHABLE) from None
    except DatabaseError as error:
        name, message = error.name or "an error", MESSAGE.search(" ".join(str(error).split()))
        if message and FAULT.fullmatch(name) and name != "UNKNOWN_SETTING":
            raise SqlRefused(message[1]) from None
        raise Unplanned(REASONS.get(name, f"it stopped with {name}")) from None
    if step.kind != "query":
        raise Unplanned("it accepts the query, but cannot plan the write around it")
