"""Time `check --static` beside sqlglot's own analysis, and with a small and a large catalog.

    python ops/benchmarks/check_static.py SCHEMA.sql QUERIES --dialect postgres

QUERIES is a folder of .sql files, or JSON lines that each have "sql". Both sides run on each query in turn, and the
least CPU time of several rounds counts. Queries that sqlglot refuses are left out.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import sqlglot
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.qualify import qualify

from counterfoil.checks.check import Options, check
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.dialects import DIALECTS, Dialect
from counterfoil.sql.tables import Table

ROUNDS = 3
STATIC = Options(static=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("schema", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--dialect", choices=DIALECTS, default="postgres")
    arguments = parser.parse_args()
    tables = read_ddl(arguments.schema.read_text(), arguments.dialect).tables
    queries = read_queries(arguments.queries)
    beside_sqlglot(tables, queries, arguments.dialect)
    by_catalog_size(tables, queries, arguments.dialect)


def beside_sqlglot(tables: tuple[Table, ...], queries: list[str], dialect: Dialect) -> None:
    catalog = Catalog.of(dialect, tables)
    types = {table.name: {column.name: column.type for column in table.columns} for table in tables}
    schema = sqlglot.MappingSchema(types, dialect=dialect)

    def peer(sql: str) -> None:
        tree = qualify(sqlglot.parse_one(sql, dialect), schema=schema, dialect=dialect)
        annotate_types(tree, schema=schema, dialect=dialect)

    pairs = []
    for sql in queries:
        with suppress(sqlglot.errors.SqlglotError):
            pairs.append(milliseconds(partial(peer, sql), partial(check, sql, catalog, STATIC)))
    print(f"{len(pairs)} of {len(queries)} queries")
    for label, total in ("median", statistics.median), ("total", sum):
        theirs, ours = map(total, zip(*pairs, strict=True))
        print(f"{label:>8}: sqlglot {theirs:.2f} ms, check {ours:.2f} ms, {ours / theirs:.2f} times as long")


def by_catalog_size(tables: tuple[Table, ...], queries: list[str], dialect: Dialect) -> None:
    whole = Catalog.of(dialect, tables)
    sql, reads = next(
        (sql, reads) for sql in queries if 0 < len(reads := check(sql, whole, STATIC).footprint.reads) <= 10
    )
    used = [table for table in tables if table.qualified_name in reads]

    def catalog(size: int) -> Catalog:
        filler = (replace(table, name=f"{table.name}_{number}") for number, table in enumerate(cycle(tables)))
        return Catalog.of(dialect, [*used, *islice(filler, size - len(used))])

    small, large = catalog(10), catalog(10_000)
    for label, options in ("static", STATIC), ("default", Options()):
        # DuckDB plans in another process, so here the clock is the wall's.
        works = partial(check, sql, small, options), partial(check, sql, large, options)
        few, many = milliseconds(*works, rounds=50, clock=time.perf_counter)
        print(f"{label:>8}: one query takes {few:.2f} ms with 10 tables, and {many:.2f} ms with 10,000")


def milliseconds(
    *works: Callable[[], object], rounds: int = ROUNDS, clock: Callable[[], float] = time.process_time
) -> list[float]:
    least = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            start = clock()
            work()
            least[index] = min(least[index], (clock() - start) * 1000)
    return least


def read_queries(path: Path) -> list[str]:
    if path.is_dir():
        return [file.read_text() for file in sorted(path.glob("*.sql"))]
    return [json.loads(line)["sql"] for line in path.read_text().splitlines()]


if __name__ == "__main__":
    main()
