from concurrent.futures import ThreadPoolExecutor

import pytest

from counterfoil.checks.check import Options, check
from counterfoil.connectors.warehouses import duckdb, sqlite
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import PlanStep, PlanTarget
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from tests.checks.shop import ORDERS, checked, errors

embedded = pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])


def engine(*arguments, **options):
    return checked(*arguments, **options).report.levels["engine"]


@embedded
def test_a_script_is_followed_through_its_temporary_tables(dialect):
    script = """
        CREATE TEMP TABLE big AS WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
        CREATE TEMP VIEW recent AS SELECT region, amount FROM orders WHERE day = ${bizdate};
        INSERT INTO totals (region, amount) SELECT region, amount FROM recent JOIN big ON i = amount;
        DROP TABLE big
    """
    assert engine(script, dialect).status == "passed"
    assert engine(script.replace("ON i", "ON j"), dialect).status == "failed"


@pytest.mark.parametrize(
    ("dialect", "sql", "place"),
    [
        ("sqlite", "SELECT 1;\nSELECT ${bizdate} FROM orders ORDER BY id COLLATE klingon", (2, 51)),
        ("duckdb", "SELECT 1;\nSELECT '净', ${bizdate}, list_sum(day, 1, 2) FROM orders", (2, 25)),
    ],
)
def test_a_refusal_points_into_the_stored_text(dialect, sql, place):
    assert [(finding.line, finding.column) for finding in errors(checked(sql, dialect))] == [place]


@embedded
def test_a_fault_that_structure_found_is_reported_once(dialect):
    result = checked("SELECT amout FROM orders", dialect)
    assert [finding.level for finding in errors(result)] == ["structure"]
    assert result.report.levels["engine"].status == "failed"


@embedded
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id FROM orders WHERE day >= '${since}' AND amount > ${least} AND region LIKE '${r}%' LIMIT ${n}",
        "UPDATE totals SET amount = amount * ${rate} WHERE region IN (${a}, '${b}')",
    ],
)
def test_a_parameter_without_a_value_causes_no_error(dialect, sql):
    result = checked(sql, dialect)
    assert (errors(result), result.report.levels["engine"].status) == ([], "passed")
    assert engine(sql.replace("amount", "amout"), dialect).status == "failed"


@embedded
def test_scratch_tables_keep_schemas_views_keys_and_generated_columns(dialect):
    ddl = f"""{ORDERS}; CREATE VIEW big AS SELECT id, amount FROM orders;
        CREATE TABLE mart.lines (id INTEGER PRIMARY KEY, twice INTEGER GENERATED ALWAYS AS (id * 2))"""
    sql = "INSERT INTO mart.lines SELECT id FROM big WHERE amount > 1 ON CONFLICT (id) DO NOTHING"
    assert engine(sql, dialect, ddl).status == "passed"


@embedded
def test_checks_in_several_threads_share_nothing(dialect):
    def status(n):
        return engine(f"CREATE TEMP TABLE x (a INT); SELECT c{n} FROM t", dialect, f"CREATE TABLE t (c{n} INT)").status

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(status, range(40))) == {"passed"}


def test_a_constant_too_large_for_duckdb_costs_one_check_and_no_more():
    assert engine("SELECT * FROM range(len(list_sort(range(900000000))))", engine_seconds=2).status == "unchecked"
    assert engine("SELECT id FROM orders").status == "passed"


def test_a_pivot_that_takes_its_columns_from_the_rows_is_unchecked():
    assert "PIVOT" in engine("SELECT north FROM (PIVOT orders ON region USING sum(amount))").reason


def test_static_starts_no_engine():
    assert engine("SELECT id FROM orders", static=True).status == "unchecked"


@pytest.mark.parametrize(
    ("module", "sql"),
    [
        (sqlite, "CREATE TABLE t AS SELECT 1; ATTACH '{}' AS out"),
        (sqlite, "ATTACH '{}' AS out"),
        (duckdb, "SELECT 1; COPY (SELECT 1) TO '{}'"),
        (duckdb, "COPY (SELECT 1) TO '{}'"),
        (duckdb, "SET enable_external_access = true"),
    ],
)
def test_a_scratch_database_stays_closed_even_to_sql_that_content_would_stop(module, sql, tmp_path):
    with module.WAREHOUSE.planning.open_planner(PlanTarget((), 5)) as plan, pytest.raises((SqlRefused, Unplanned)):
        plan(PlanStep(sql.format(tmp_path / "out"), "create_table"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("module", [sqlite, duckdb])
def test_an_engine_that_takes_too_long_is_stopped(module):
    endless = "CREATE TABLE t AS WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
    with module.WAREHOUSE.planning.open_planner(PlanTarget((), 1)) as plan, pytest.raises(Unplanned, match="no answer"):
        plan(PlanStep(endless, "create_table"))


def test_duckdb_plans_on_tables_that_are_named_with_their_database():
    catalog = Catalog.of("duckdb", read_ddl("CREATE TABLE shop.main.orders (region TEXT)", "duckdb").tables)
    for sql, status in [
        ("SELECT region FROM shop.main.orders", "passed"),
        ("SELECT SUM(region) FROM shop.main.orders", "failed"),
    ]:
        assert check(sql, catalog, Options()).report.levels["engine"].status == status


@embedded
def test_no_engine_is_sent_a_scripts_commit(dialect):
    assert engine("DELETE FROM totals; COMMIT; COMMIT", dialect).status == "passed"
