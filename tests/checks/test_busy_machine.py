"""A busy machine makes a check wait for the processor. Waiting must not change its verdict."""

import time

import pytest

from counterfoil.checks import rerun
from counterfoil.checks.examples import level
from counterfoil.checks.examples.model import Example
from counterfoil.connectors.scratch.pool import ScratchWorker
from counterfoil.connectors.warehouses import duckdb, sqlite
from counterfoil.connectors.warehouses.planning import PlanStep, PlanTarget
from tests.checks.shop import checked

LOAD = "DELETE FROM totals; INSERT INTO totals (region, amount) SELECT region, SUM(amount) FROM orders GROUP BY region"
EXAMPLES = [Example(name=name, expect=[]) for name in ("one", "two")]


def statuses():
    levels = checked(LOAD, "duckdb", examples=EXAMPLES).report.levels
    return levels["logic"].status, levels["examples"].status


def test_trials_and_examples_that_wait_past_their_limit_still_pass(monkeypatch):
    ask, clocks = ScratchWorker.ask, {"monotonic": time.monotonic, "perf_counter": time.perf_counter, "time": time.time}
    waited = []

    def ask_after_a_long_wait(worker, request):
        waited.append(1_000)
        return ask(worker, request)

    monkeypatch.setattr(ScratchWorker, "ask", ask_after_a_long_wait)
    for name, clock in clocks.items():
        monkeypatch.setattr(time, name, lambda clock=clock: clock() + sum(waited))

    assert statuses() == ("passed", "passed")
    assert sum(waited) > rerun.TOTAL_SECONDS + level.TOTAL_SECONDS


def test_trials_and_examples_that_compute_past_their_limit_are_stopped(monkeypatch):
    monkeypatch.setattr(rerun, "TOTAL_SECONDS", 0.0001)
    monkeypatch.setattr(level, "TOTAL_SECONDS", 0.0001)
    assert statuses() == ("unchecked", "unchecked")


@pytest.mark.parametrize("module", [sqlite, duckdb])
def test_an_embedded_engine_that_waits_past_its_limit_still_plans(module):
    with module.WAREHOUSE.planning.open_planner(PlanTarget((), 0.3)) as plan:
        time.sleep(0.5)
        assert plan(PlanStep("SELECT 1", "query")) is None
