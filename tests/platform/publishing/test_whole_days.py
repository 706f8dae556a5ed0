"""A chain's ticks build on whole days, and a job shows a whole month's backfill."""

from datetime import timedelta

from counterfoil.platform.scheduling.embedded import runner
from counterfoil.platform.store.columns import now
from tests.platform.publishing.layers import layers

__all__ = ["layers"]


def test_an_upstream_run_from_before_its_day_ended_releases_no_tick(layers, monkeypatch):
    with monkeypatch.context() as yesterday:
        yesterday.setattr(runner, "now", lambda: now() - timedelta(days=1))
        day = str(layers.do("run", "ods").terms.bizdate)
    for job in "ods", "dwd":
        layers.do("start", job)
    assert layers.tick("dwd") == [day]
    assert (layers.log(), layers.job("dwd").runs[0].waiting_for) == ([(1, day)], ("ods",))
    layers.tick("ods")
    assert layers.log() == [(1, day), (1, day), (2, day)]


def test_a_job_shows_every_day_of_a_months_backfill(layers):
    layers.do("backfill", "ods", from_="2024-03-01", to="2024-03-31")
    assert [run.bizdate.day for run in layers.job("ods").runs] == list(range(31, 0, -1))
