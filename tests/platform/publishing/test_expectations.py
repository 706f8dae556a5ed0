"""Expectations and default guards on the embedded scheduler, on real engines."""

import pytest

from counterfoil.errors import CounterfoilError
from tests.connectors.sync.conftest import database, mysql, target  # noqa: F401
from tests.platform.publishing.warehouses import Source

DAY = "2024-03-01"
DDL = (
    "CREATE TABLE stores (store_id INTEGER PRIMARY KEY, name VARCHAR(20))",
    "CREATE TABLE orders (day DATE NOT NULL, store_id INTEGER, status VARCHAR(20), total INTEGER)",
    "CREATE TABLE daily (day DATE NOT NULL, store_id INTEGER, status VARCHAR(20), revenue INTEGER)",
)
ROWS = (
    "INSERT INTO stores VALUES (1, 'north'), (2, 'south'), (3, 'west')",
    f"INSERT INTO orders VALUES ('{DAY}', 1, 'paid', 10), ('{DAY}', 2, 'paid', 20), ('{DAY}', 3, 'paid', 30)",
)
LOAD = """DELETE FROM daily WHERE day = ${bizdate};
INSERT INTO daily (day, store_id, status, revenue)
SELECT day, store_id, status, total FROM orders WHERE day = ${bizdate}"""
SECRET_ROW = f"INSERT INTO orders VALUES ('{DAY}', 1, 'zebra', 777001)"
EXPECT = [
    {"unique": ["day", "store_id"]},
    {"accepted": {"status": ["paid", "refunded"]}, "name": "known status"},
    {"references": {"store_id": "stores.store_id"}},
    {"holds": "revenue < 100", "severity": "warn"},
]


def source_on(desk, database, ddl=DDL, rows=ROWS):  # noqa: F811
    source = Source.of(desk, database, ddl)
    database.run(*rows)
    return source


def run(job, **fields):
    return job.approve(job.request("run", bizdate=DAY, **fields)).run


def test_a_failing_run_commits_nothing_and_keeps_a_sample(desk, target):  # noqa: F811
    job = source_on(desk, target).publish(LOAD, expect=EXPECT)
    run(job)
    again = run(job)
    assert (again.status, again.rows, again.inserted, again.updated, again.deleted) == ("succeeded", 3, 3, 0, 3)
    assert [each.status for each in again.expectations] == ["passed"] * 4

    target.run(SECRET_ROW)
    failed = run(job)
    assert [(each.name, each.status, each.failing_rows) for each in failed.expectations] == [
        ("unique(day, store_id)", "failed", 1),
        ("known status", "failed", 1),
        ("references(store_id)", "passed", 0),
        ("holds(revenue < 100)", "warned", 1),
    ]
    assert failed.error == "unique(day, store_id) failed: 1 row; known status failed: 1 row. Nothing was committed"
    assert target.run("SELECT SUM(revenue) FROM daily") == [(60,)]
    sample = job.approver.queries.result(failed.expectations[1].sample)
    assert [row[1:] for row in sample.rows] == [[1, "zebra", 777001]]


def test_an_empty_input_does_not_empty_its_day_until_a_person_says_so(desk, database):  # noqa: F811
    warehouse = database("sqlite")
    job = source_on(desk, warehouse).publish(LOAD)
    assert run(job).expectations == ()
    warehouse.run("DELETE FROM orders")
    failed = run(job)
    assert [(each.name, each.failing_rows) for each in failed.expectations] == [("shrink(daily)", 3)]
    assert "from 3 to 0 rows; if that is meant, run it with --waive shrink" in failed.error

    agent = desk.shop.service.user("admin", agent=True)
    with pytest.raises(CounterfoilError, match="an agent cannot waive"):
        job.request("run", by=agent, bizdate=DAY, waive=["shrink"], confirm=[])
    waived = job.request("run", bizdate=DAY, waive=["shrink"])
    assert waived.review.weakened == ("the default guard shrink is waived for this run",)
    assert job.approve(waived).run.rows == 0
    assert warehouse.run("SELECT COUNT(*) FROM daily") == [(0,)]
