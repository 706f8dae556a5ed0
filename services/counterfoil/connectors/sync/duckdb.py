"""DuckDB."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Timer

import duckdb
from sqlalchemy import URL

from counterfoil.connectors.addresses import existing_file
from counterfoil.connectors.duck import open_file, set_zone
from counterfoil.connectors.sync.batches import Batch, as_columns, gathered
from counterfoil.connectors.sync.sides import LiveColumn, Loader, Reading, Rows
from counterfoil.connectors.waiting import cancelling
from counterfoil.connectors.warehouse.session import Session
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.sync.domains import Domain, domain_of

_SPILLING = "SET memory_limit = '256MB'; SET threads = 2"
"""By default DuckDB keeps all that it reads or writes, up to most of the machine's memory."""
_INDEXES = "SELECT SUM(index_count) FROM duckdb_tables() WHERE lower(table_name) = lower(?)"


@contextmanager
def read(url: URL, reading: Reading) -> Iterator[Rows]:
    query, seconds = reading.query, reading.seconds
    deadline = time.monotonic() + seconds
    with (
        open_file(existing_file(url), deadline, read_only=True) as database,
        cancelling(database.interrupt, reading.stop),
    ):
        if len(database.extract_statements(query)) != 1:
            raise ValueError("the query reads as several statements")
        alarm = Timer(deadline - time.monotonic(), database.interrupt)
        alarm.start()
        try:
            set_zone(database, reading.zone.name)
            database.execute("SET enable_progress_bar = false")
            database.execute(_SPILLING)
            columns = _describe(database, f"(\n{query}\n)")
            outputs = ", ".join(_spelled(f"#{place}", column.domain) for place, column in enumerate(columns, 1))
            yield Rows(columns, gathered(database.execute(f"SELECT {outputs} FROM (\n{query}\n)").fetchmany))
        finally:
            alarm.cancel()


def load(session: Session, path: Sequence[str]) -> Loader:
    database: duckdb.DuckDBPyConnection = session.connection
    table = quote_path(path, "duckdb")
    if database.execute(_INDEXES, [path[-1]]).fetchall() == [(0,)]:  # An index cannot spill, and would fail the run.
        database.execute(_SPILLING)
    return Loader(
        _describe(database, table), partial(_append, database), lambda sql: int(database.execute(sql).fetchall()[0][0])
    )


def _describe(database: duckdb.DuckDBPyConnection, relation: str) -> list[LiveColumn]:
    described = database.execute(f"DESCRIBE SELECT * FROM {relation}").fetchall()
    return [LiveColumn(name, domain_of(kind, "duckdb")) for name, kind, *_ in described]


def _spelled(output: str, domain: Domain) -> str:
    if domain.kind == "binary":
        return output
    if domain.zoned:
        return f"({output} AT TIME ZONE 'UTC')::VARCHAR"
    return f"{output}{'::INTEGER' * (domain.kind == 'boolean')}::VARCHAR"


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
