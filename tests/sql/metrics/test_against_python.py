import sqlite3
from collections import Counter
from contextlib import closing
from datetime import date
from random import Random

import duckdb
import pytest
import sqlalchemy as sa

from counterfoil.checks.check import Options, check
from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.literals import literal
from counterfoil.sql.metrics.compiler import compile_metrics
from counterfoil.sql.metrics.model import Registry
from tests.servers import dialect_of, engine_url
from tests.sql.metrics.random_stars import Refused, Star

REQUESTS = 12


def connect(engine, request):
    if engine not in ("sqlite", "duckdb"):
        return sa.create_engine(engine_url(request, engine), poolclass=sa.NullPool).raw_connection()
    return sqlite3.connect(":memory:") if engine == "sqlite" else duckdb.connect(config={"threads": 1})


def load(cursor, star, dialect):
    """The engine is not told of the references, so that a row may break one."""
    timestamp = "DATETIME" if dialect == "mysql" else "TIMESTAMP"
    for statement in star.ddl(timestamp, with_references=False):
        cursor.execute(statement)
    for table, rows in star.rows.items():
        values = [", ".join("NULL" if it is None else literal(it, dialect) for it in row.values()) for row in rows]
        if values:
            cursor.execute(f"INSERT INTO {table} VALUES ({'), ('.join(values)})")
    return Catalog.of(dialect, read_ddl(";\n".join(star.ddl(timestamp, with_references=True)), dialect).tables)


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres", "mariadb", "mysql"])
@pytest.mark.parametrize("schemas", [4, pytest.param(60, marks=pytest.mark.heavy)])
def test_compiled_metrics_agree_with_python_and_pass_the_checks(engine, schemas, request):
    seen, dialect = Counter(), dialect_of(engine)
    with closing(connect(engine, request)) as connection:
        cursor = connection.cursor()
        for seed in range(schemas):
            star = Star(Random(f"{dialect}{seed}"), f"s{seed}")
            catalog, registry = load(cursor, star, dialect), Registry(star.definitions.values())
            for _ in range(REQUESTS):
                seen.update(compare(cursor, star, star.request(), registry, catalog))
    print(dialect, dict(seen))
    assert min(seen[case] for case in ("several facts", "null dimension", "refused")) > 0
    assert seen["agreed"] > schemas * REQUESTS / 3


def compare(cursor, star, selection, registry, catalog):
    try:
        expected = star.answer(selection)
    except Refused:
        with pytest.raises(Invalid) as refusal:
            compile_metrics(selection, registry, catalog)
        assert refusal.value.code in ("no_path", "ambiguous_path")
        return ["refused"]
    sql, width = compile_metrics(selection, registry, catalog).sql, len(selection.by)
    cursor.execute(sql)
    rows = cursor.fetchall()
    found = {tuple(str(it) if isinstance(it, date) else it for it in row[:width]): row[width:] for row in rows}
    assert [column[0] for column in cursor.description] == [*selection.by, *selection.metrics]
    assert (len(rows), found.keys()) == (len(expected), expected.keys()), sql
    for key, values in found.items():
        assert [it if it is None else float(it) for it in values] == pytest.approx(expected[key], abs=1e-9), sql
    report = check(sql, catalog, Options(static=True, metrics=registry)).report
    assert [report.levels[level].status for level in ("content", "structure", "logic")] == ["passed"] * 3, (report, sql)
    return ["agreed", *["several facts"] * ("UNION" in sql), *["null dimension"] * any(None in key for key in found)]
