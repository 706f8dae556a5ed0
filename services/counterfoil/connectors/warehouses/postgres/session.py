"""Sessions on PostgreSQL."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo
from sqlalchemy import URL
from sqlalchemy.dialects.postgresql.psycopg import dialect

from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.warehouses.session import Purpose, Session
from counterfoil.sql.tokens import tokenize
from counterfoil.sql.zones.zone import Zone, sample_offsets

# Parameters were escaped for standard strings. The server's own timeouts end the work if this process dies or freezes.
_SETTINGS = """
    SELECT set_config('standard_conforming_strings', 'on', true), set_config('statement_timeout', %(limit)s, true),
        (SELECT set_config(name, %(limit)s, true) FROM pg_catalog.pg_settings
         WHERE name = 'idle_in_transaction_session_timeout' AND setting = '0')
"""
_LOCK = "SELECT pg_try_advisory_xact_lock(('x' || md5(%s))::bit(64)::bigint)"
_ENDS_TRANSACTION = {"ABORT", "COMMIT", "END", "PREPARE", "ROLLBACK"}


@contextmanager
def connect(url: URL, purpose: Purpose, seconds: float) -> Iterator["PostgresSession"]:
    connection = psycopg.connect(
        for_libpq(url), connect_timeout=math.ceil(min(seconds, 30)), client_encoding="utf8", prepare_threshold=None
    )
    with closing(connection):
        if purpose == "read":
            connection.read_only = True
            connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        session = PostgresSession(connection, seconds)
        session.begin()
        yield session


def for_libpq(url: URL) -> str:
    """Gives the URL as keywords and values, because SQLAlchemy and libpq escape a URL in different ways."""
    _, keywords = dialect().create_connect_args(url)  # type: ignore[no-untyped-call]
    return make_conninfo(**keywords)


class PostgresSession(Session[psycopg.Connection]):
    def __init__(self, connection: psycopg.Connection, seconds: float) -> None:
        super().__init__(connection)
        self._milliseconds = min(math.ceil(seconds * 1000), 2**31 - 1)

    def begin(self) -> None:
        self.connection.execute(_SETTINGS, {"limit": str(self._milliseconds)})

    def execute(self, sql: str) -> int:
        if "\0" in sql:
            raise ValueError("it holds a NUL character, where the driver would cut it short")
        if any(token.text.upper() in _ENDS_TRANSACTION for token in tokenize(sql, "postgres")[:1]):
            raise ValueError("a script cannot control its own transaction")
        # Without parameters psycopg leaves % alone. Binary results take the protocol that refuses stacked statements.
        cursor = self.connection.execute(sql.encode(), binary=True)
        only_read = cursor.description is not None and (cursor.statusmessage or "").startswith("SELECT")
        return 0 if only_read else max(cursor.rowcount, 0)

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        return self.connection.execute(sql.encode()).fetchall()

    def sample(self, sql: str) -> Rows:
        cursor = self.connection.execute(sql.encode())
        return Rows.of((column.name for column in cursor.description or ()), cursor.fetchall())

    def commit(self) -> None:
        self.connection.commit()

    def cancel(self) -> None:
        self.connection.cancel_safe()

    def is_refusal(self, error: Exception) -> bool:
        return isinstance(error, psycopg.Error) and error.diag.severity_nonlocalized == "ERROR"

    def set_zone(self, zone: Zone) -> None:
        self.connection.execute("SELECT set_config('TimeZone', %s, true)", [zone.name])

    def is_in_zone(self, name: str) -> bool:
        samples = sample_offsets(name)
        query = "SELECT moment, extract(timezone FROM to_timestamp(moment))::int FROM unnest(%s::bigint[]) AS moment"
        return dict(self.connection.execute(query, [list(samples)]).fetchall()) == samples

    def try_lock(self, name: str) -> bool:
        """It begins anew, because under REPEATABLE READ an older transaction would miss what the last holder wrote."""
        self.connection.rollback()
        is_locked = self.connection.execute(_LOCK, [name]).fetchall() == [(True,)]
        self.begin()
        return is_locked
