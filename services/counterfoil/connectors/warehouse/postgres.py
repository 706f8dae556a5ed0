"""PostgreSQL."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

import psycopg
from sqlalchemy import URL

from counterfoil.connectors.addresses import for_libpq
from counterfoil.connectors.warehouse.session import Session
from counterfoil.sql.tokens import tokenize
from counterfoil.sql.zones.zone import sample_offsets

# Parameters were escaped for standard strings. The server's own timeouts end the work if this process dies or freezes.
_SETTINGS = """
    SELECT set_config('standard_conforming_strings', 'on', true), set_config('statement_timeout', %(limit)s, true),
        (SELECT set_config(name, %(limit)s, true) FROM pg_catalog.pg_settings
         WHERE name = 'idle_in_transaction_session_timeout' AND setting = '0')
"""
_LOCK = "SELECT pg_try_advisory_xact_lock(('x' || md5(%s))::bit(64)::bigint)"
_ENDS_TRANSACTION = {"ABORT", "COMMIT", "END", "PREPARE", "ROLLBACK"}


@contextmanager
def connect(url: URL, seconds: float) -> Iterator[Session]:
    connection = psycopg.connect(
        for_libpq(url), connect_timeout=math.ceil(min(seconds, 30)), client_encoding="utf8", prepare_threshold=None
    )
    with closing(connection):
        begin = partial(connection.execute, _SETTINGS, {"limit": str(min(math.ceil(seconds * 1000), 2**31 - 1))})
        begin()
        yield Session(
            connection,
            partial(_execute, connection),
            connection.commit,
            connection.cancel_safe,
            is_refusal=lambda error: isinstance(error, psycopg.Error) and error.diag.severity_nonlocalized == "ERROR",
            set_zone=lambda zone: connection.execute("SELECT set_config('TimeZone', %s, true)", [zone.name]),
            try_lock=partial(_try_lock, connection, begin),
            ping=partial(connection.execute, "SELECT 1"),
        )


def is_in_zone(connection: psycopg.Connection, name: str) -> bool:
    samples = sample_offsets(name)
    offsets = "SELECT moment, extract(timezone FROM to_timestamp(moment))::int FROM unnest(%s::bigint[]) AS moment"
    return dict(connection.execute(offsets, [list(samples)]).fetchall()) == samples


def _try_lock(connection: psycopg.Connection, begin: Callable[[], object], name: str) -> bool:
    """It begins anew, because under REPEATABLE READ an older transaction would not see what the last holder wrote."""
    connection.rollback()
    is_locked = connection.execute(_LOCK, [name]).fetchall() == [(True,)]
    begin()
    return is_locked


def _execute(connection: psycopg.Connection, sql: str) -> int:
    if "\0" in sql:
        raise ValueError("it holds a NUL character, where the driver would cut it short")
    if any(token.text.upper() in _ENDS_TRANSACTION for token in tokenize(sql, "postgres")[:1]):
        raise ValueError("a script cannot control its own transaction")
    # Without parameters psycopg leaves % alone. Binary results take the protocol that refuses stacked statements.
    cursor = connection.execute(sql.encode(), binary=True)
    only_read = cursor.description is not None and (cursor.statusmessage or "").startswith("SELECT")
    return 0 if only_read else max(cursor.rowcount, 0)
