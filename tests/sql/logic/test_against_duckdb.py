import pytest

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.logic.judge import judge_logic
from counterfoil.sql.planner import derive_plan
from counterfoil.sql.script import parse_script
from tests.sql.logic.random_joins import DDL, random_databases, random_query
from tests.sql.logic.warehouse import catalog_of

QUERIES = [random_query(seed) for seed in range(100)]


@pytest.fixture(scope="module")
def databases():
    return list(random_databases(12))


def bound(sql):
    return bind(parse_script(sql, "duckdb"), catalog_of(DDL, "duckdb"))


def repeats(databases, sql):
    return any((database.execute(sql).fetchone()[0] or 0) > 1 for database in databases)


def test_every_repeat_that_happens_was_found_and_most_that_were_found_happen(databases):
    flagged = [query for query in QUERIES if judge_logic(bound(query.total)).repeats]
    missed = [query.total for query in QUERIES if query not in flagged and repeats(databases[:6], query.repeats)]
    assert missed == []
    assert sum(repeats(databases, query.repeats) for query in flagged) > 0.6 * len(flagged) > 0


def test_no_two_rows_share_a_derived_grain(databases):
    grains = [(query, grain) for query in QUERIES if (grain := derive_plan(bound(query.rows)).grain) is not None]
    assert len(grains) > 50
    for query, grain in grains:
        counts = f"SELECT COUNT(*) AS n FROM ({query.rows}) GROUP BY {', '.join(grain) or '()'}"
        assert not repeats(databases[:4], f"SELECT MAX(n) FROM ({counts})"), query.rows
