import hashlib
from dataclasses import replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

import psycopg
import pytest
from pydantic import TypeAdapter

from counterfoil.connectors.schedulers.hosted import scheduler as hosted
from counterfoil.connectors.schedulers.hosted.quartz import quartz
from counterfoil.connectors.schedulers.scheduler import CannotTell, JobDefinition, RemoteRunRequest, SchedulerRefused
from counterfoil.errors import Invalid
from counterfoil.platform.config import SchedulerConfig
from counterfoil.platform.operations.probing import Probing
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_definitions
from counterfoil.sql.expectations.model import Expectation
from counterfoil.sql.parameters import substitute

LOAD = "INSERT INTO t (note) VALUES ('${bizdate}')"
REQUEST = RemoteRunRequest("op_1", date(2024, 3, 15))


def job(sql=LOAD, **settings):
    settings = {"name": "daily", "source": "shop", "dialect": "postgres", "cron": "0 2 * * *"} | settings
    return JobDefinition(sql=sql, sha256=hashlib.sha256(sql.encode()).hexdigest(), **settings)


def connect(stand_in, **changes):
    return (
        TypeAdapter(SchedulerConfig).validate_python(stand_in.entry(stand_in.receiver.url, "shop") | changes).connect()
    )


def notes(stand_in, sql="SELECT note FROM t ORDER BY note"):
    with psycopg.connect(stand_in.warehouse) as connection:
        cursor = connection.execute(sql)
        return cursor.description and [row[0] for row in cursor]


@pytest.fixture
def scheduler(stand_in):
    notes(stand_in, "CREATE TABLE t (note text CHECK (note <> 'bad'))")
    return connect(stand_in)


@pytest.mark.parametrize("stand_in", ["dolphin", "dolphin-3.3", "dataarts"], indirect=True)
def test_a_tick_fills_in_each_day_as_counterfoil_would(scheduler, stand_in):
    days = "(${bizdate}::text), ('${bizdate-30:%Y%m%d}'), (${bizdate+1:%Y-%m-01}), ('5000-01-01 ${region} ${bizdate}')"
    sql, values = f"INSERT INTO t (note) VALUES {days}", {"region": "it's 5001-01-01"}
    scheduler.publish(job(sql, parameters=values))
    scheduler.set_paused("daily", False)
    stand_in.tick("daily", datetime(2024, 3, 1, 2, tzinfo=ZoneInfo("UTC")))
    ticked = notes(stand_in)

    notes(stand_in, "DELETE FROM t; " + substitute(sql, "postgres", values | {"bizdate": date(2024, 2, 29)}))
    assert ticked == notes(stand_in) and "20240130" in ticked
    runs = scheduler.recent_runs("daily", datetime(2024, 3, 1, tzinfo=ZoneInfo("UTC")))
    assert [(run.status, run.bizdate) for run in runs] == [("succeeded", date(2024, 2, 29))]


def test_a_request_whose_answer_was_lost_runs_once_and_leaves_the_job_paused(scheduler, stand_in):
    def losing(heard):
        answer = stand_in.answer(heard)
        return (502, b"Bad Gateway") if heard.path.endswith(("-instance", "run-immediate")) else answer

    scheduler.publish(job())
    stand_in.receiver.answer, stand_in.is_stalled = losing, True
    with pytest.raises(CannotTell):
        scheduler.trigger(job(), REQUEST)
    scheduler.trigger(job(), REQUEST)
    assert scheduler.read_run("daily", "op_1").status == "queued"

    stand_in.is_stalled = False
    assert scheduler.read_run("daily", "op_1").status == "succeeded"
    assert (notes(stand_in), scheduler.read("daily").paused) == (["2024-03-15"], True)
    assert scheduler.read_run("daily", "op_2") is None


def test_a_run_that_never_appears_is_unknown(scheduler, stand_in, monkeypatch):
    scheduler.publish(job())
    stand_in.is_stalled = True
    scheduler.trigger(job(), REQUEST)
    monkeypatch.setattr(hosted, "SECONDS_TO_APPEAR", 0)
    assert scheduler.read_run("daily", "op_1").status == "unknown"


def test_an_edit_by_hand_is_seen_and_neither_runs_nor_starts_until_overwritten(scheduler, stand_in):
    scheduler.publish(job())
    before = scheduler.read("daily")
    stand_in.edit_sql("daily")
    edited = scheduler.read("daily")
    assert (edited.origin, edited.fingerprint) == ("edited", None) and edited.remote_hash != before.remote_hash
    with pytest.raises(SchedulerRefused, match="approved SQL"):
        scheduler.trigger(job(), REQUEST)
    with pytest.raises(SchedulerRefused, match="edited"):
        scheduler.set_paused("daily", False)

    scheduler.publish(job())
    assert (scheduler.read("daily").fingerprint, notes(stand_in)) == (job().fingerprint, [])


def test_sql_that_is_altered_on_its_way_never_starts(scheduler, stand_in):
    scheduler.publish(job())
    place = stand_in._save

    def altering(*arguments):
        place(*arguments)
        if "daily__run_op_1" in stand_in.names():
            stand_in.edit_sql("daily__run_op_1")

    stand_in._save = altering
    with pytest.raises(SchedulerRefused, match="did not keep"):
        scheduler.trigger(job(), REQUEST)
    assert (stand_in.names(), stand_in.commands) == (["daily"], [])


def test_a_forced_success_is_not_a_success(scheduler, stand_in):
    failing = job("INSERT INTO t (note) VALUES ('bad')")
    scheduler.publish(failing)
    scheduler.trigger(failing, REQUEST)
    assert scheduler.read_run("daily", "op_1").status == "failed"
    stand_in.force_success()
    assert scheduler.read_run("daily", "op_1").status == "unknown"


def test_anothers_job_is_never_touched(scheduler, stand_in):
    stand_in.make_foreign("daily")
    assert scheduler.read("daily").origin == "foreign"
    for change in lambda: scheduler.publish(job()), lambda: scheduler.remove("daily"):
        with pytest.raises(SchedulerRefused, match="not made by Counterfoil"):
            change()
    assert {heard.method for heard in stand_in.receiver.heard} == {"GET"}


def test_starting_fires_no_past_tick_and_keeps_the_remote_hash(scheduler, stand_in):
    scheduler.publish(job())
    before = scheduler.read("daily")
    for held in getattr(stand_in, "jobs", {}).values():
        held["schedule"]["cron"]["startTime"] = "2020-01-01T00:00:00+00"
    scheduler.set_paused("daily", False)
    assert (scheduler.read("daily"), scheduler.recent_runs("daily")) == (replace(before, paused=False), [])

    scheduler.publish(job(cron=None))
    with pytest.raises(SchedulerRefused, match="no cron"):
        scheduler.set_paused("daily", False)
    assert (scheduler.recent_runs("daily"), notes(stand_in)) == ([], [])


def test_only_the_newest_one_off_jobs_are_kept(scheduler, stand_in, monkeypatch):
    monkeypatch.setattr(hosted, "ONE_OFFS_KEPT", 2)
    scheduler.publish(job())
    for number in range(4):
        scheduler.trigger(job(), replace(REQUEST, id=f"op_{number}"))
    assert stand_in.names() == ["daily", "daily__run_op_2", "daily__run_op_3"]
    scheduler.remove("daily")
    assert (stand_in.names(), getattr(stand_in, "scripts", {}), len(notes(stand_in))) == ([], {}, 4)


@pytest.mark.parametrize(
    ("stand_in", "definition", "named"),
    [
        ("dolphin", job("INSERT INTO t VALUES ('!{x}')"), "would rewrite"),
        ("dolphin", job("INSERT INTO t VALUES ('$[yyyy]')"), "would rewrite"),
        ("dolphin", job("INSERT INTO t VALUES (${a})", parameters={"a": "${system.datetime}"}), "would rewrite"),
        ("dolphin", job("DELETE FROM t WHERE note::jsonb ? 'a'"), "driver"),
        ("dolphin", job("DELETE FROM t RETURNING note"), "returns rows"),
        ("dolphin", job(after=("other",)), "`after` is not available on DolphinScheduler"),
        ("dolphin", job(expect=(Expectation(unique=("id",)),)), "cannot test rows before it commits them"),
        ("dolphin", job(dialect="sqlite"), "no datasource for sqlite"),
        ("dolphin", job(retries=1, retry_delay_seconds=90), "whole minutes"),
        ("dolphin", job(timezone="Asia/Shanghai"), "own time zone"),
        ("dolphin", job(cron="0 2 1 * MON"), "both a day and a weekday"),
        ("dolphin", job("INSERT INTO t VALUES ('${bizdate:%j}')"), "cannot format"),
        ("dataarts", job("INSERT INTO t VALUES ('#{Job.name}')"), "would rewrite"),
        ("dataarts", job("INSERT INTO t -- for ${bizdate}\nVALUES ('a')"), "would rewrite"),
        ("dataarts", job(timezone="Europe/Paris"), "whole hours"),
        ("dataarts", job(timeout_seconds=60), "5 or more whole minutes"),
        ("dataarts", job(source="other"), "no connection for other"),
        ("dataarts", job(after=("other",)), "after"),
        ("dataarts", job(expect=(Expectation(unique=("id",)),)), "cannot test rows before it commits them"),
        ("dataarts", job(name="a@b"), "name"),
    ],
    indirect=["stand_in"],
)
def test_what_it_cannot_do_is_refused_by_name(stand_in, definition, named):
    with pytest.raises(Invalid, match=named):
        connect(stand_in).check(definition)
    assert stand_in.receiver.heard == []


def test_the_default_guards_that_it_lacks_are_named(scheduler):
    load = job("DELETE FROM t; INSERT INTO t SELECT id FROM src")
    tables = read_definitions("CREATE TABLE t (id INTEGER); CREATE TABLE src (id INTEGER)", "postgres").tables
    probes = Probing(load, {}, "shop", Catalog.of("postgres", tables), None).compile().plan

    notes = scheduler.check(replace(load, probes=probes))

    assert any("lacks the default guard shrink, so an empty input empties" in note for note in notes)


def test_nonsense_and_wrong_keys_never_read_as_a_missing_job(scheduler, stand_in):
    secret = {"token": "wrong-secret"} if stand_in.kind != "dataarts" else {"secret_key": "wrong-secret"}
    with pytest.raises(CannotTell, match=r"token|keys") as refusal:
        connect(stand_in, **secret).read("daily")
    assert "wrong-secret" not in str(refusal.value) and "Signature" not in str(refusal.value)
    for answer in (
        (200, b"<html>"),
        (200, {}),
        (200, []),
        (404, b""),
        (400, {"error_code": "DLF.0819"}),
        (200, {"code": 0, "msg": ""}),
    ):
        stand_in.receiver.answer = lambda _, answer=answer: answer
        with pytest.raises(CannotTell):
            scheduler.read("daily")


@pytest.mark.parametrize(
    ("cron", "expected"),
    [
        ("30 2 * * *", "0 30 2 * * ?"),
        ("*/20 1-3 1 JAN *", "0 0,20,40 1,2,3 1 1 ?"),
        ("0 0 * * 0,1", "0 0 0 ? * SUN,MON"),
        ("0 0 * * 6-7", "0 0 0 ? * SUN,SAT"),
    ],
)
def test_cron_keeps_its_meaning_in_quartz(cron, expected):
    assert quartz(cron) == expected
