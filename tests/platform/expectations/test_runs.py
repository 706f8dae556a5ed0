"""What a failing run leaves for readers, for the jobs after it and for whoever is on call."""

import pytest

from counterfoil.errors import Forbidden, NotFound
from counterfoil.sql.expectations.running import ProbedRun
from tests.platform.expectations.mart import (
    BREAKS,
    DAY,
    DDL,
    EXPECT,
    GOOD,
    GOOD_ROWS,
    LOAD,
    LOADED,
    SUMMARY,
    VALUES,
    run,
    source_on,
    unmet,
)
from tests.platform.publishing.desk import ANYTHING, eventually
from tests.platform.publishing.warehouses import Source

HEAVY = [pytest.param(engine, marks=pytest.mark.heavy) for engine in ("duckdb", "postgres", "mariadb", "mysql")]


@pytest.mark.parametrize("engine", ["sqlite", *HEAVY])
def test_no_reader_sees_a_bad_row_the_chain_waits_and_the_notice_names_the_test(
    desk, database, hook, monkeypatch, engine
):
    warehouse = database(engine)
    source = source_on(desk, warehouse)
    job = source.publish(LOAD, expect=EXPECT)
    below = source.publish(SUMMARY, after=[job.job])
    assert [each.status for each in run(job).expectations] == ["passed"] * 9
    seen, judge = [], ProbedRun.judge

    def read_meanwhile(probes, session):
        """The bad rows are written at this moment. A DuckDB file has no reader but the writer's own cursors."""
        seen.append(
            session.connection.cursor().execute(LOADED).fetchall() if engine == "duckdb" else warehouse.run(LOADED)
        )
        judge(probes, session)

    monkeypatch.setattr(ProbedRun, "judge", read_meanwhile)
    for name, statements in BREAKS.items():
        warehouse.run(*GOOD, *statements)
        failed = run(job)
        assert [each[:2] for each in unmet(failed)] == [(name, "failed")]
        assert failed.status == "failed" and failed.error.endswith("Nothing was committed")
        (notice,) = eventually(lambda: [each.json() for each in hook.heard if failed.id in str(each.json())])  # noqa: B023
        assert notice["data"]["expectations"] == name
        assert not any(value in f"{notice} {failed.error}" for value in VALUES)
    assert [*seen, warehouse.run(LOADED)] == [GOOD_ROWS] * (len(BREAKS) + 1)

    waiting = below.approver.operations.approve(below.request("run", bizdate=DAY).id)
    eventually(lambda: below.approver.operations.get(waiting.id).waiting_for == (job.job,))
    warehouse.run(*GOOD)
    again = run(job)
    assert (again.rows, again.inserted, again.updated, again.deleted) == (3, 3, 0, 3)
    assert below.approver.operations.get(waiting.id, wait=30).status == "succeeded"


def test_a_warning_commits_and_is_told(desk, database, hook):
    warehouse = database("sqlite")
    expect = [{"accepted": {"status": ["paid"]}, "severity": "warn"}, {"holds": "revenue > 0", "allow": "34%"}]
    job = source_on(desk, warehouse).publish(LOAD, expect=expect)
    warehouse.run(*BREAKS["accepted(status)"])
    warned = run(job)
    assert [(each.status, each.failing_rows) for each in warned.expectations] == [("warned", 1), ("passed", 1)]
    assert warned.status == "succeeded" and (3, "zebra", 0) in warehouse.run(LOADED)
    (notice,) = eventually(lambda: [each.json() for each in hook.heard if warned.id in str(each.json())])
    assert (notice["type"], notice["data"]["expectations"]) == ("run.warned", "accepted(status)")


def test_the_failing_rows_are_shown_only_to_those_who_could_query_them(desk, database):
    warehouse, service, admin = database("sqlite"), desk.shop.service, desk.shop.admin
    source = source_on(desk, warehouse)
    job = source.publish(LOAD, expect=[{"accepted": {"status": ["paid"]}}])
    warehouse.run(*BREAKS["accepted(status)"])
    sample = run(job).expectations[0].sample
    assert job.approver.queries.result(sample).rows == [[DAY, 3, "zebra", 0]]

    def reader(tables, agent=False, **protection):
        user = service.user("author", agent=agent)
        admin.access.grant(user.name, source.name, tables, **protection)
        return user

    assert reader(["*"], mask={"stores.name": "redact"}).queries.result(sample).rows
    for user in reader(["daily"]), reader(["*"], mask={"daily.status": "redact"}), reader(["*"], agent=True):
        with pytest.raises((NotFound, Forbidden)):
            user.queries.result(sample)


def test_an_empty_input_does_not_empty_its_day_until_a_person_says_so(desk, database):
    warehouse = database("sqlite")
    job = source_on(desk, warehouse).publish(LOAD)
    assert run(job).expectations == ()
    warehouse.run("DELETE FROM orders")
    failed = run(job)
    assert unmet(failed) == [("shrink(daily)", "failed", 3)]
    assert "from 3 to 0 rows; if that is meant, run it with --waive shrink" in failed.error

    with pytest.raises(Forbidden, match="an agent cannot waive"):
        job.request("run", by=desk.shop.service.user("admin", agent=True), bizdate=DAY, waive=["shrink"], confirm=[])
    waived = job.request("run", bizdate=DAY, waive=["shrink"])
    assert waived.review.weakened == ("the default guard shrink is waived for this run",)
    assert (job.approve(waived).run.rows, warehouse.run(LOADED)) == (0, [])

    warehouse.run(*GOOD)
    run(job)
    warehouse.run("DELETE FROM orders")
    assert run(job).status == "failed"
    confirm = [*ANYTHING, "history_differs"]
    assert "for every run" in job.do("overwrite", waive=["shrink"], confirm=confirm).review.weakened[0]
    assert run(job).status == "succeeded"


def test_mysql_undoes_a_truncate_or_the_preview_says_that_it_cannot(desk, database):
    warehouse = database("mariadb")
    others = (
        "CREATE TABLE numbered (id INTEGER PRIMARY KEY AUTO_INCREMENT, revenue INTEGER)",
        "CREATE TABLE plain (revenue INTEGER) ENGINE=MyISAM",
    )
    source = Source.of(desk, warehouse, (*DDL, *others))
    warehouse.run(*GOOD)
    refill = "{0}; INSERT INTO {1} (revenue) SELECT total FROM orders"
    job = source.publish("TRUNCATE TABLE daily; INSERT INTO daily SELECT * FROM orders")
    numbered = source.publish(refill.format("TRUNCATE TABLE numbered", "numbered"))
    plain = source.publish(refill.format("DELETE FROM plain", "plain"))
    review = job.do("run").review
    assert review.statements[0] == "DELETE FROM daily" and "TRUNCATE is sent as" in " ".join(review.notes)
    assert "the default guards only warn" in " ".join(numbered.do("run").review.notes)
    assert "plain has no transactions" in " ".join(plain.do("run").review.notes)

    warehouse.run("DELETE FROM orders")
    assert (run(job).status, warehouse.run(LOADED)) == ("failed", GOOD_ROWS)
    assert unmet(run(numbered)) == [("shrink(numbered)", "warned", 3)]
    assert run(plain).error.endswith("Writes to non-transactional tables stand")


@pytest.mark.parametrize("engine", ["sqlite", *HEAVY])
@pytest.mark.parametrize("mode", ["mode: replace\nwindow: day", "mode: upsert\nkey: day, store_id"])
def test_a_sync_is_tested_in_its_target(desk, database, engine, mode):
    origin, warehouse = database("sqlite"), database(engine)
    keyed = DDL[3].replace("revenue INTEGER", "revenue INTEGER, UNIQUE (day, store_id)")
    shop, mart = source_on(desk, origin), Source.of(desk, warehouse, (DDL[0], keyed))
    warehouse.run(
        "INSERT INTO stores VALUES (1, 'a'), (2, 'b'), (3, 'c')", "INSERT INTO daily VALUES ('2024-01-01', 9, 'x', 1)"
    )
    query = "SELECT day, store_id, status, total AS revenue FROM orders WHERE day = ${bizdate}"
    job = shop.publish(f"/* sync\ninto: {mart.name}::daily\n{mode}\n*/\n{query}", expect=EXPECT[:6])
    assert f"{mart.name}::stores" in job.do("run", bizdate=DAY).review.reads
    again = run(job)
    assert (again.rows, again.inserted, again.updated, again.deleted) == (
        (3, 3, 0, 3) if "window" in mode else (3, 0, 3, 0)
    )

    origin.run(*BREAKS["accepted(status)"])
    failed = run(job)
    assert unmet(failed) == [("accepted(status)", "failed", 1)]
    assert "zebra" in job.approver.queries.result(failed.expectations[2].sample).rows[0]
    assert warehouse.run(LOADED) == [*GOOD_ROWS, (9, "x", 1)]


def test_a_sync_of_a_day_whose_rows_are_late_loads_none_and_empties_none(desk, database):
    origin, warehouse = database("sqlite"), database("sqlite")
    shop, mart = source_on(desk, origin), Source.of(desk, warehouse, DDL)
    header = f"/* sync\ninto: {mart.name}::orders\nmode: replace\nwindow: day\n*/\n"
    job = shop.publish(header + "SELECT * FROM orders WHERE day = ${bizdate}")
    origin.run("DELETE FROM orders")
    assert run(job).rows == 0
    origin.run(*GOOD)
    assert run(job).rows == 3
    origin.run("DELETE FROM orders")
    assert unmet(run(job)) == [("shrink(orders)", "failed", 3)]
    assert run(job, waive=["shrink"]).deleted == 3


def test_a_load_that_only_its_rehearsal_saw_to_repeat_rows_does_not_repeat_a_day(desk, database):
    source = Source.of(desk, database("sqlite"), [table.replace(" NOT NULL", "") for table in DDL])
    source.database.run(*GOOD, "UPDATE orders SET store_id = NULL WHERE store_id = 3")
    job = source.publish(
        "INSERT INTO daily (day, store_id, status, revenue) SELECT day, store_id, status, total FROM orders o\n"
        "WHERE day = ${bizdate} AND NOT EXISTS (SELECT 1 FROM daily d WHERE d.day = o.day AND d.store_id = o.store_id)"
    )
    risks = desk.shop.admin.artifacts.revision(job.state().artifact, 1).report.risks
    assert [risk.code for risk in risks] == ["second_run_differs"]
    run(job)

    job.do("backfill", from_="2024-02-29", to=DAY)
    assert len(source.database.run(LOADED)) == 3

    job.do("backfill", from_=DAY, to=DAY, repeat=True)
    assert len(source.database.run(LOADED)) == 4
