"""Syncs on DuckDB."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Timer

import duckdb

from counterfoil.connectors.warehouses.batches import Batch, as_columns, gathered
from counterfoil.connectors.warehouses.duckdb.session import DuckdbSession
from counterfoil.connectors.warehouses.sync import LiveColumn, SourceQuery, SourceRows, TableWriter, Upsert
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.sync.domains import Domain, domain_of

_SPILLING = "SET memory_limit = '256MB'; SET threads = 2"
"""By default DuckDB keeps all that it reads or writes, up to most of the machine's memory."""
_INDEXES = "SELECT SUM(index_count) FROM duckdb_tables() WHERE lower(table_name) = lower(?)"


@contextmanager
def read(session: DuckdbSession, query: SourceQuery) -> Iterator[SourceRows]:
    database, relation = session.connection, f"(\n{query.sql}\n)"
    if len(database.extract_statements(query.sql)) != 1:
        raise ValueError("the query reads as several statements")
    alarm = Timer(query.seconds, session.cancel)
    alarm.start()
    try:
        session.set_zone(query.zone)
        database.execute(_SPILLING)
        columns = _describe(database, relation)
        outputs = ", ".join(_spelled(f"#{place}", column.domain) for place, column in enumerate(columns, 1))
        yield SourceRows(columns, gathered(database.execute(f"SELECT {outputs} FROM {relation}").fetchmany))
    finally:
        alarm.cancel()


def open_table(session: DuckdbSession, path: Sequence[str]) -> TableWriter:
    database = session.connection
    table = quote_path(path, "duckdb")
    if database.execute(_INDEXES, [path[-1]]).fetchall() == [(0,)]:  # An index cannot spill, and would fail the run.
        database.execute(_SPILLING)
    return TableWriter(_describe(database, table), partial(_append, database), _DuckdbUpsert, utc_suffix="+00")


class _DuckdbUpsert(Upsert):
    exact_text = "encode({})"


def _describe(database: duckdb.DuckDBPyConnection, relation: str) -> list[LiveColumn]:
    described = database.execute(f"DESCRIBE SELECT * FROM {relation}").fetchall()
    return [LiveColumn(name, domain_of(kind, "duckdb")) for name, kind, *_ in described]


def _spelled(output: str, domain: Domain) -> str:
    if domain.kind == "binary":
        return output
    if domain.zoned:
        return f"({output} AT TIME ZONE 'UTC')::VARCHAR"
    return f"{output}::INTEGER::VARCHAR" if domain.kind == "boolean" else f"{output}::VARCHAR"


def _append(
    database: duckdb.DuckDBPyConnection, table: str, columns: Mapping[str, Domain], batches: Iterable[Batch]
) -> int:
    """A column goes in as one JSON array: the driver takes many times longer over a list, or a row at a time."""
    values = ", ".join(_parsed("""unnest(from_json(?, '["VARCHAR"]'))""", domain) for domain in columns.values())
    insert = f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values}"
    taken = 0
    for batch in batches:
        arrays = [json.dumps(column, ensure_ascii=False, default=bytes.hex) for column in as_columns(batch)]
        taken += database.execute(insert, arrays).fetchall()[0][0]
    return taken


def _parsed(text: str, domain: Domain) -> str:
    if domain.zoned:
        return f"{text}::TIMESTAMP AT TIME ZONE 'UTC'"
    return f"unhex({text})" if domain.kind == "binary" else text
