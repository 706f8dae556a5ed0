"""A hosted scheduler loads the right day, once and whole, or says that it may not have. The services are stand-ins."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from counterfoil.connectors.schedulers.dataarts import host as dataarts
from counterfoil.connectors.schedulers.dolphin.days import expression
from counterfoil.connectors.schedulers.hosted import scheduler as hosted
from counterfoil.connectors.schedulers.hosted.statements import Day
from counterfoil.connectors.schedulers.scheduler import SchedulerRefused
from counterfoil.platform.jobs.schedule import ticks
from tests.connectors.schedulers import format_1
from tests.connectors.schedulers.hosted.dolphin_stand_in import time_of
from tests.connectors.schedulers.hosted.test_traps import REQUEST, connect, job, notes, scheduler

__all__ = ["scheduler"]
on_dolphin = pytest.mark.parametrize("stand_in", ["dolphin", "dolphin-3.3"], indirect=True)
on_dataarts = pytest.mark.parametrize("stand_in", ["dataarts"], indirect=True)
EARLY = datetime(2024, 3, 16, 2, tzinfo=ZoneInfo("Asia/Shanghai"))


def tick_in_shanghai(stand_in, **settings):
    stand_in.timezone = "Asia/Shanghai"
    scheduler = connect(stand_in, **settings)
    scheduler.publish(job(timezone="Asia/Shanghai"))
    scheduler.set_paused("daily", False)
    stand_in.tick("daily", EARLY)
    return scheduler.recent_runs("daily", EARLY)[0]


def held_tasks(stand_in):
    return [workflow["tasks"][0] for workflow in stand_in.workflows.values()]


@on_dolphin
@pytest.mark.parametrize("worker", ["UTC", "Asia/Shanghai"])
def test_an_early_tick_loads_its_day_whichever_zone_the_worker_has(scheduler, stand_in, worker):
    stand_in.worker_timezone = worker
    run = tick_in_shanghai(stand_in)
    assert (run.status, run.bizdate, notes(stand_in)) == ("succeeded", date(2024, 3, 15), ["2024-03-15"])


@on_dolphin
def test_a_worker_that_loaded_another_day_is_no_success(scheduler, stand_in):
    stand_in.worker_timezone = "Pacific/Honolulu"
    run = tick_in_shanghai(stand_in, worker_timezone="Asia/Shanghai")
    assert (run.status, notes(stand_in)) == ("unknown", ["2024-03-14"])
    assert "took 2024-03-14 for the bizdate 2024-03-15" in run.error


@pytest.mark.parametrize(
    ("cron", "zone", "declared", "workers"),
    [
        ("30 0 * * *", "Europe/Berlin", None, ["UTC", "Europe/Berlin"]),
        ("30 23 * * *", "America/New_York", None, ["UTC", "America/New_York"]),
        ("0 6,18 * * *", "Asia/Shanghai", None, ["UTC", "Asia/Shanghai"]),
        ("0,55 * * * *", "Asia/Kolkata", "UTC", ["UTC"]),
    ],
)
def test_every_tick_of_a_year_gets_its_day_also_after_days_of_23_and_25_hours(cron, zone, declared, workers):
    now = datetime.now(UTC)
    shifts = {
        days: expression(Day(days, "yyyy-MM-dd"), job(cron=cron, timezone=zone), declared) for days in (-31, -1, 0)
    }
    for tick in ticks(cron, zone, now):
        if tick > now + timedelta(3 if declared else 366):
            break
        for days, shift in shifts.items():
            wanted = tick.astimezone(ZoneInfo(zone)).date() + timedelta(days)
            assert {time_of(shift[2:-1], tick, worker) for worker in workers} == {str(wanted)}


@pytest.mark.parametrize(
    ("stand_in", "settings", "named"),
    [
        ("dolphin", {"cron": "0 * * * *", "timezone": "Asia/Shanghai"}, "worker_timezone"),
        ("dolphin", {"cron": "30 2 * * *", "timezone": "Europe/Berlin"}, "skip its time"),
        ("dataarts", {"timeout_seconds": 1_441 * 60}, "at most 86,400"),
        ("dataarts", {"retries": 6}, "at most 5"),
        ("dataarts", {"retries": 1, "retry_delay_seconds": 121}, "at most 120"),
        ("dataarts", {"cron": "*/30 * * * *", "dialect": "mysql"}, "start a tick after 1,800 s"),
    ],
    indirect=["stand_in"],
)
def test_a_job_that_would_load_wrongly_is_not_placed(stand_in, settings, named):
    stand_in.timezone = settings.get("timezone", "UTC")
    assert named in " ".join(connect(stand_in).check(job(**settings)))
    with pytest.raises(SchedulerRefused, match=named):
        connect(stand_in).publish(job(**settings))
    assert stand_in.names() == []


@on_dolphin
def test_a_skipped_hour_is_no_obstacle_on_days_when_the_job_does_not_tick(stand_in):
    connect(stand_in).publish(job(cron="30 2 * * MON-FRI", timezone="Europe/Berlin"))
    assert stand_in.names() == ["daily"]


@on_dolphin
def test_clickhouse_is_given_no_row_limit_that_a_load_could_reach(stand_in):
    connect(stand_in).publish(job("INSERT INTO t SELECT note FROM u", dialect="clickhouse"))
    assert held_tasks(stand_in)[0]["taskParams"]["limit"] == 2**31 - 1


@on_dolphin
def test_ticks_and_requested_runs_share_one_slot(scheduler, stand_in):
    scheduler.publish(job())
    scheduler.trigger(job(), REQUEST)
    [group] = stand_in.task_groups
    assert (group["groupSize"], [task["taskGroupId"] for task in held_tasks(stand_in)]) == ("1", [group["id"]] * 2)


@on_dolphin
def test_counts_and_errors_are_read_from_beyond_the_first_page_of_a_log(scheduler, stand_in):
    long = f"INSERT INTO t (note) VALUES ('{'x' * 70_000}');"
    for number, (last, ending) in enumerate({"'good'": ("succeeded", 2), "'bad'": ("failed", None)}.items()):
        scheduler.publish(definition := job(f"{long} INSERT INTO t (note) VALUES ({last})"))
        scheduler.trigger(definition, replace(REQUEST, id=f"op_{number}"))
        run = scheduler.read_run("daily", f"op_{number}")
        assert (run.status, run.rows) == ending


@on_dolphin
def test_a_task_that_was_run_again_after_its_worker_was_lost_is_no_success(scheduler, stand_in):
    scheduler.publish(job())
    scheduler.set_paused("daily", False)
    stand_in.tick("daily", EARLY)
    stand_in.lose_worker()
    [run] = scheduler.recent_runs("daily")
    assert (run.status, run.tries, len(notes(stand_in))) == ("unknown", 2, 2) and "loaded twice" in run.error


@on_dolphin
def test_statements_that_share_no_transaction_are_not_tried_again(stand_in):
    connect(stand_in).publish(job(dialect="hive", retries=3))
    assert held_tasks(stand_in)[0]["failRetryTimes"] == 0


@on_dataarts
def test_runs_that_the_service_starts_together_take_turns(scheduler, stand_in):
    scheduler.publish(job("DELETE FROM t; INSERT INTO t (note) SELECT 'once' FROM pg_sleep(0.5)"))
    scheduler.set_paused("daily", False)
    with ThreadPoolExecutor() as pool:
        list(pool.map(stand_in.tick, ["daily"] * 2, [EARLY] * 2))
    assert notes(stand_in) == ["once"]


def test_every_tick_since_the_last_one_seen_is_read_back(scheduler, stand_in, monkeypatch):
    monkeypatch.setattr(dataarts, "PAGE", 5)
    scheduler.publish(job())
    scheduler.set_paused("daily", False)
    since = datetime.now(UTC) - timedelta(30)
    for days in range(30):
        stand_in.tick("daily", since + timedelta(days))
    assert len({run.bizdate for run in scheduler.recent_runs("daily", since)}) == 30


def test_an_overwrite_waits_for_a_tick_that_is_about_to_fire(scheduler, stand_in, monkeypatch):
    scheduler.publish(job(cron="* * * * *"))
    scheduler.set_paused("daily", False)
    waits, began = [], time.time()
    monkeypatch.setattr(hosted, "SECONDS_TO_REPLACE", 61)
    monkeypatch.setattr(hosted, "sleep", lambda seconds: waits.append((seconds, scheduler.read("daily").paused)))
    scheduler.publish(job(cron="* * * * *", timeout_seconds=600))
    [(seconds, was_paused)] = waits
    assert not was_paused and time.time() + seconds > (began // 60 + 1) * 60


def test_a_job_of_format_1_is_still_ours_and_keeps_its_day_until_it_is_overwritten(scheduler, stand_in):
    saved = json.loads((format_1.FOLDER / f"{stand_in.kind}.json").read_text())
    for name, held in saved["held"].items():
        setattr(stand_in, name, {int(key) if key.isdigit() else key: value for key, value in held.items()})
    stand_in.timezone = stand_in.worker_timezone = "Asia/Shanghai"
    stand_in.numbers = iter(range(100, 999))
    notes(stand_in, f"ALTER DATABASE {stand_in.warehouse.rpartition('/')[2]} SET timezone = 'UTC'")
    scheduler, definition = connect(stand_in), format_1.JOB

    found = scheduler.read("released")
    assert (found.origin, found.fingerprint) == ("outdated", definition.fingerprint)
    assert found.remote_hash == saved["remote_hash"]
    scheduler.set_paused("released", False)
    stand_in.tick("released", EARLY)
    scheduler.set_paused("released", True)
    scheduler.trigger(definition, REQUEST)
    assert scheduler.read_run("released", "op_1").status == "succeeded"
    assert (notes(stand_in), scheduler.read("released")) == (["2024-03-15 2024-03-01"] * 2, found)

    scheduler.publish(definition)
    scheduler.trigger(definition, replace(REQUEST, id="op_2"))
    assert scheduler.read_run("released", "op_2").status == "succeeded"
    assert (scheduler.read("released").origin, notes(stand_in)[-1]) == ("ours", "2024-03-15 2024-03-02")
