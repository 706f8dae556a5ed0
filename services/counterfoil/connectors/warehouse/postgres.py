"""PostgreSQL."""

import math
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import psycopg
from sqlalchemy import URL

from counterfoil.connectors.addresses import for_libpq
from counterfoil.connectors.warehouse.session import Session
from counterfoil.sql.tokens import tokenize

# Parameters were escaped for standard strings. The server's own timeout ends a statement if this process dies.
_SETTINGS = "SELECT set_config('standard_conforming_strings', 'on', true), set_config('statement_timeout', %s, true)"
_ENDS_TRANSACTION = {"ABORT", "COMMIT", "END", "PREPARE", "ROLLBACK"}


@contextmanager
def connect(url: URL, seconds: float) -> Iterator[Session]:
    connection = psycopg.connect(
        for_libpq(url), connect_timeout=math.ceil(min(seconds, 30)), client_encoding="utf8", prepare_threshold=None
    )
    with closing(connection):
        connection.execute(_SETTINGS, [str(min(math.ceil(seconds * 1000), 2**31 - 1))])
        yield Session(
            connection,
            partial(_execute, connection),
            connection.commit,
            connection.cancel_safe,
            is_refusal=lambda error: isinstance(error, psycopg.Error) and error.diag.severity_nonlocalized == "ERROR",
        )


def _execute(connection: psycopg.Connection, sql: str) -> int:
    if "\0" in sql:
        raise ValueError("it holds a NUL character, where the driver would cut it short")
    if any(token.text.upper() in _ENDS_TRANSACTION for token in tokenize(sql, "postgres")[:1]):
        raise ValueError("a script cannot control its own transaction")
    # Without parameters psycopg leaves % alone. Binary results take the protocol that refuses stacked statements.
    cursor = connection.execute(sql.encode(), binary=True)
    only_read = cursor.description is not None and (cursor.statusmessage or "").startswith("SELECT")
    return 0 if only_read else max(cursor.rowcount, 0)
