import socket
from contextlib import suppress

import pytest

from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import PlanStep, PlanTarget, choose_planner
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.tables import Column, Table
from tests.connectors.engines.warehouses import Warehouse

URLS = {
    "postgres": "postgresql://reader:hunter2@127.0.0.1:{}/shop",
    "mysql": "mysql://reader:hunter2@127.0.0.1:{}/shop",
    "clickhouse": "clickhouse://reader:hunter2@127.0.0.1:{}/shop",
    "spark": "sc://127.0.0.1:{}/;user_id=hunter2",
    "trino": "trino://hunter2@127.0.0.1:{}/shop",
}
ENGINES = [name if name in ("postgres", "mysql") else pytest.param(name, marks=pytest.mark.heavy) for name in URLS]


@pytest.fixture(params=[*ENGINES, "mariadb"])
def warehouse(request):
    return request.getfixturevalue(request.param)


def test_a_sound_query_passes(warehouse):
    sql = "SELECT region, count(*) FROM orders WHERE region LIKE '%${bizdate}' AND id > ${least} GROUP BY region;"
    assert warehouse.engine(sql).status == "passed"


def test_the_engine_finds_what_the_catalog_cannot(warehouse):
    (finding,) = warehouse.check("SELECT 1;\nSELECT id, note FROM orders").findings
    assert (finding.level, finding.severity, finding.line, finding.column) == ("engine", "error", 2, 12)
    assert "note" in finding.message


def test_a_write_is_planned_and_not_run(warehouse):
    write = "INSERT INTO orders (id, region) SELECT id + 1, region FROM orders"
    assert warehouse.engine(write).status == ("unchecked" if warehouse.dialect == "clickhouse" else "passed")
    assert warehouse.engine(f"{write} WHERE note = 'x'").status == "failed"
    assert warehouse.untouched


@pytest.mark.parametrize("sql", ["TRUNCATE TABLE orders", "DROP TABLE orders"])
def test_what_has_no_plan_is_unchecked_and_not_run(warehouse, sql):
    assert warehouse.engine(sql, statements=frozenset({"truncate", "drop_table"})).status == "unchecked"
    assert warehouse.untouched


def test_a_new_table_is_not_created(warehouse):
    assert warehouse.engine("CREATE TABLE copied AS SELECT id FROM orders").status != "failed"
    with pytest.raises(Exception, match="copied"):
        warehouse.run("SELECT * FROM copied")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1; DROP TABLE orders",
        "SELECT 1); DROP TABLE orders; SELECT (1",
        "ANALYZE INSERT INTO orders VALUES (2, 'b')",
    ],
)
def test_sql_that_slipped_past_content_still_changes_nothing(warehouse, sql):
    connect = choose_planner(warehouse.dialect, warehouse.url).planning.open_planner
    with connect(PlanTarget((), 60, warehouse.url)) as plan, suppress(SqlRefused, Unplanned):
        plan(PlanStep(sql, "query"))
    assert warehouse.untouched


def test_no_message_names_an_ungranted_table(warehouse):
    report = warehouse.check("SELECT id FROM salarie", Table("salarie", (Column("id", "INT"),)))
    assert report.levels["engine"].status == "failed"
    assert "salaries" not in repr(report)


def test_the_engine_is_never_asked_about_an_ungranted_table(warehouse):
    assert warehouse.engine("SELECT secret FROM salaries").status == "unchecked"
    guess = "CREATE TABLE IF NOT EXISTS {0} ({1} INT); SELECT {1} FROM {0}"
    guesses = ("salaries", "secret"), ("salaries", "wrong"), ("no_such_table", "secret")
    assert len({warehouse.engine(guess.format(*names)).status for names in guesses}) == 1


@pytest.mark.parametrize("dialect", ENGINES)
@pytest.mark.parametrize("silent", [False, True], ids=["refusing", "silent"])
def test_an_unreachable_engine_is_unchecked_and_its_url_stays_out_of_the_report(dialect, silent):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if silent:
            server.listen()
        url = URLS[dialect].format(server.getsockname()[1])
        report = Warehouse(dialect, url, None).check("SELECT id FROM orders", engine_seconds=0.3 if silent else 20)
    assert report.levels["engine"].status == "unchecked"
    assert "could not be reached" in report.levels["engine"].reason or "no answer" in report.levels["engine"].reason
    assert "hunter2" not in repr(report)
    assert "127.0.0.1" not in repr(report)


def test_the_url_that_checks_sql_also_gives_the_catalog(warehouse):
    warehouse.run("CREATE VIEW regions AS SELECT region FROM orders")
    try:
        catalog = Catalog.of(warehouse.dialect, read_catalog(warehouse.url, warehouse.dialect))
    finally:
        warehouse.run("DROP VIEW regions")
    found = {table.name: (table.kind, [column.name for column in table.columns]) for table in catalog}
    assert (found["orders"], found["regions"]) == (("table", ["id", "region"]), ("view", ["region"]))
