"""Expectations on a real Airflow, with rows in PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest

from tests.connectors.schedulers.test_contract import team
from tests.platform.expectations import mart
from tests.platform.expectations.conftest import hook
from tests.platform.publishing.desk import eventually

__all__ = ["hook", "team"]
pytestmark = [pytest.mark.heavy, pytest.mark.parametrize("team", ["airflow"], indirect=True)]

IS_TESTING = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"


def test_no_reader_sees_a_bad_row_the_chain_waits_and_the_notice_names_the_test(team, hook):
    team.define(";".join([*mart.DDL, "CREATE VIEW slow AS SELECT 1 AS n WHERE pg_sleep(2) IS NULL"]))
    team.sql(";".join([mart.STORES, *mart.GOOD]))
    team.create(mart.LOAD, expect=[*mart.EXPECT, {"none": "SELECT n FROM slow"}])
    below = copy(team)
    below.job += ".below"
    below.create(mart.SUMMARY, after=[team.job])
    assert [each.status for each in team.do("run", bizdate=mart.DAY).run.expectations] == ["passed"] * 10

    for name, statements in mart.BREAKS.items():
        team.sql(";".join([*mart.GOOD, *statements]))
        polls_while_testing = 0
        with ThreadPoolExecutor() as threads:
            running = threads.submit(team.do, "run", bizdate=mart.DAY)
            while not running.done():
                polls_while_testing += len(team.sql(IS_TESTING))
                assert team.sql(mart.LOADED) == mart.GOOD_ROWS
                time.sleep(0.2)
        failed = running.result().run
        assert polls_while_testing and [each[:2] for each in mart.unmet(failed)] == [(name, "failed")]
        (notice,) = eventually(lambda: [each.json() for each in hook.heard if failed.id in str(each.json())])  # noqa: B023
        assert notice["data"]["expectations"] == name
        assert not any(value in f"{notice} {failed.error}" for value in mart.VALUES)

    waiting = below.author.operations.request("run", below.job, bizdate=mart.DAY)
    below.approver.operations.approve(waiting.id)
    eventually(lambda: below.approver.operations.get(waiting.id).waiting_for == (team.job,), 60)
    waived = team.do("run", bizdate=mart.DAY, waive=["shrink"]).run
    assert (waived.status, waived.inserted, waived.deleted, team.state().drift) == ("succeeded", 1, 3, ())
    assert below.approver.operations.get(waiting.id, wait=300).status == "succeeded"
    assert below.do("retire").status == "succeeded"
