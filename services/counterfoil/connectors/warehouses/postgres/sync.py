"""Syncs on PostgreSQL, through COPY in both directions."""

import selectors
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import psycopg

from counterfoil.connectors.warehouses.batches import BATCH_BYTES, Batch, as_lines
from counterfoil.connectors.warehouses.postgres.session import PostgresSession
from counterfoil.connectors.warehouses.sync import LiveColumn, SourceQuery, SourceRows, TableWriter, Upsert
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.sync.domains import Domain, domain_of

_SPELLING = """SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = 'postgres';
SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'"""


@contextmanager
def read(session: PostgresSession, query: SourceQuery) -> Iterator[SourceRows]:
    connection, relation = session.connection, f"(\n{query.sql}\n) AS q"
    connection.execute(_SPELLING)
    session.set_zone(query.zone)
    columns = _describe(connection, relation)
    names = [f"c{place}" for place in range(len(columns))]
    outputs = ", ".join(_spelled(name, column.domain) for name, column in zip(names, columns, strict=True))
    statement = f"COPY (SELECT {outputs} FROM {relation} ({', '.join(names)})) TO STDOUT"
    with connection.cursor().copy(statement.encode()) as copy:
        yield SourceRows(columns, _batches(copy))


def open_table(session: PostgresSession, path: Sequence[str]) -> TableWriter:
    connection = session.connection
    table = quote_path(path, "postgres")
    connection.execute(_SPELLING)
    # Readers go on, and a second writer waits: its DELETE would not see this one's rows, and both sets would stay.
    connection.execute(f"LOCK TABLE {table} IN SHARE ROW EXCLUSIVE MODE".encode())
    return TableWriter(_describe(connection, table), partial(_append, connection), _PostgresUpsert, utc_suffix="+00")


class _PostgresUpsert(Upsert):
    exact_text = 'CAST({} AS text) COLLATE "C"'
    insert = "INSERT INTO {table} ({columns}) OVERRIDING SYSTEM VALUE"


def _describe(connection: psycopg.Connection, relation: str) -> list[LiveColumn]:
    """A result names a domain's base type. Asking for it in binary takes the protocol that refuses two statements."""
    result = connection.execute(f"SELECT * FROM {relation} LIMIT 0".encode(), binary=True).pgresult
    assert result
    places = range(result.nfields)
    types = connection.execute(
        "SELECT format_type(t, m) FROM unnest(%s::oid[], %s::int[]) WITH ORDINALITY AS u (t, m, n) ORDER BY n",
        [[result.ftype(place) for place in places], [result.fmod(place) for place in places]],
    )
    names = ((result.fname(place) or b"").decode() for place in places)
    return [LiveColumn(name, domain_of(spelled, "postgres")) for name, (spelled,) in zip(names, types, strict=True)]


def _spelled(name: str, domain: Domain) -> str:
    if domain.zoned:
        return f"{name} AT TIME ZONE 'UTC'"
    return name + {"boolean": "::int", "money": "::numeric"}.get(domain.spelled, "")


def _batches(lines: psycopg.Copy) -> Iterator[bytes]:
    batch = bytearray()
    for line in lines:
        batch += line
        if len(batch) >= BATCH_BYTES:
            yield bytes(batch)
            batch.clear()
    if batch:
        yield bytes(batch)


def _append(connection: psycopg.Connection, table: str, columns: Mapping[str, Domain], batches: Iterable[Batch]) -> int:
    cursor = connection.cursor()
    with cursor.copy(f"COPY {table} ({', '.join(columns)}) FROM STDIN".encode()) as copy:
        for batch in batches:
            copy.write(as_lines(batch))
            _drain(connection)
    return cursor.rowcount


def _drain(connection: psycopg.Connection) -> None:
    """libpq would otherwise keep in memory all that a slow server has not taken yet."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection.fileno(), selectors.EVENT_READ | selectors.EVENT_WRITE)
        while connection.pgconn.flush():
            selector.select()
            connection.pgconn.consume_input()
