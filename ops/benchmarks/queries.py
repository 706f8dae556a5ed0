"""Does the guard let valid queries through unchanged, and what does it cost?

python ops/benchmarks/queries.py FOLDER

FOLDER holds questions.jsonl, with `db`, `dialect` and `gold_sql`, and in databases/ a NAME.sqlite or a PostgreSQL dump
NAME.sql. Each query runs through the bare driver, then through the guard and the reader, and then again with a
filter on every table that admits every row, which makes the guard rewrite them all.
"""

import json
import sqlite3
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg

sys.path.insert(0, str(Path(__file__).parents[2]))

from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.queries import QueryRequest, read_rows
from counterfoil.errors import CounterfoilError
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.guard.guard import guard
from counterfoil.sql.protection import Protection
from tests import servers

MODES = "plain", "filtered"


def main(folder: Path) -> None:
    queries = defaultdict(list)
    for line in (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines():
        question = json.loads(line)
        queries[question["db"], question["dialect"]].append(question["gold_sql"])
    outcomes: dict[str, Counter[str]] = {mode: Counter() for mode in MODES}
    costs: dict[str, list[float]] = {mode: [] for mode in MODES}
    with contextmanager(servers.postgres_server.__wrapped__)() as server:
        for (name, dialect), statements in queries.items():
            with _opened(folder / "databases" / name, dialect, server) as (url, bare):
                catalog = Catalog.of(dialect, read_catalog(url, dialect))
                filters = {table.name.lower(): Protection(filters=("1 = 1",)) for table in catalog}
                for sql in statements:
                    expected = bare.execute(sql).fetchall()
                    for mode, protections in zip(MODES, ({}, filters), strict=True):
                        outcome = _outcome(sql, url, catalog, protections, expected, costs[mode])
                        outcomes[mode][outcome.partition(":")[0]] += 1
                        if outcome not in ("same", "reordered"):
                            print(f"{mode}, {name}, {outcome}: {' '.join(sql.split())}", file=sys.stderr)
    for mode in MODES:
        cuts = statistics.quantiles(costs[mode], n=100)
        print(f"{mode}: {outcomes[mode].total()} queries, {dict(outcomes[mode])}")
        print(f"  the guard's CPU time: median {cuts[49]:.2f} ms, 99th percentile {cuts[98]:.2f} ms")


@contextmanager
def _opened(stem: Path, dialect: Dialect, server: str) -> Iterator[tuple[str, Any]]:
    if dialect == "sqlite":
        path = stem.with_suffix(".sqlite").resolve()
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            yield f"sqlite:///{path}", database
        return
    url = servers._fresh_database(server).replace("+psycopg", "")
    subprocess.run(["psql", "-qX", url, "-f", stem.with_suffix(".sql")], check=True, capture_output=True)
    with psycopg.connect(url, autocommit=True) as connection:
        yield url, connection


def _outcome(
    sql: str, url: str, catalog: Catalog, protections: dict[str, Protection], expected: list[Any], costs: list[float]
) -> str:
    try:
        started = time.thread_time()
        guarded = guard(sql, catalog, lambda _: True, protections)
        costs.append((time.thread_time() - started) * 1000)
        rows = read_rows(catalog.dialect, QueryRequest(guarded.sql, 30, 1_000_000, url, guarded.calls)).values()
    except CounterfoilError as error:
        return f"refused: {error.message}"
    if rows == expected:
        return "same"
    return "reordered" if sorted(map(repr, rows)) == sorted(map(repr, expected)) else "different"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
