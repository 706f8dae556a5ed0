"""Whatever stands at Airflow's address, only a whole and consistent answer counts."""

from datetime import UTC, date, datetime
from urllib.parse import parse_qs, urlsplit

import pytest

from counterfoil.connectors.schedulers.airflow.scheduler import AirflowScheduler, AirflowSettings
from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteRunRequest, SchedulerRefused
from counterfoil.errors import Invalid
from counterfoil.interfaces.doctor import probes
from counterfoil.platform.config import Config
from tests.connectors.schedulers.airflow.jobs import job
from tests.receiver import receiving
from tests.service import LOAD, configure

JOB = job()
CONNECTION = "/api/v2/connections/shop_conn"
CALLS = (
    lambda airflow: airflow.read("daily"),
    lambda airflow: airflow.publish(JOB),
    lambda airflow: airflow.set_paused("daily", False),
    lambda airflow: airflow.remove("daily"),
    lambda airflow: airflow.trigger(JOB, RemoteRunRequest("run_1", date(2024, 3, 1))),
    lambda airflow: airflow.read_run("daily", "run_1"),
    lambda airflow: airflow.recent_runs("daily"),
)
WHEN = dict.fromkeys(("run_after", "start_date", "end_date"), "2024-03-02T00:00:00Z")
RUN = {"dag_id": "daily__run", "dag_run_id": "run_1", "state": "success", "conf": {"sha256": JOB.sha256}, **WHEN}
RESULT = {"status": "succeeded", "sha256": JOB.sha256, "bizdate": "2024-03-01", "rows": 1, "error": None}


def scheduler(url, folder):
    return AirflowScheduler(AirflowSettings(url, folder, "svc", "s3cret", {"shop": "shop_conn"}, 0))


def after_login(answer):
    return receiving(lambda heard: (201, {"access_token": "t"}) if heard.path == "/auth/token" else answer(heard))


@pytest.mark.parametrize(
    "answer",
    [
        (200, b"<html>Sign in"),
        (200, b""),
        (200, {}),
        (200, None),
        (200, {"state": "success", "dag_runs": [{"state": "success"}]}),
        (200, b"[" * 100_000),
        (302, b"", {"Location": "/login"}),
        (401, {"detail": "expired"}),
        (404, {"detail": "Not Found"}),
        (404, b"<html>No such page"),
        (500, {"detail": "s3cret"}),
    ],
    ids=lambda answer: str(answer)[:30],
)
def test_nonsense_proves_nothing_and_nothing_is_written(answer, tmp_path):
    with after_login(lambda _: answer) as server:
        airflow = scheduler(server.url, tmp_path)
        for call in CALLS:
            with pytest.raises(CannotTell) as refusal:
                call(airflow)
            assert "s3cret" not in str(refusal.value)
    assert not list(tmp_path.iterdir())


def test_a_scheduler_that_is_down_cannot_tell(tmp_path):
    with receiving() as server:
        airflow = scheduler(server.url, tmp_path)
    for call in CALLS:
        with pytest.raises(CannotTell, match="cannot be reached"):
            call(airflow)


def test_a_wrong_password_and_a_missing_folder_are_named(tmp_path):
    with receiving(lambda _: (401, {"detail": "Invalid credentials"})) as server:
        with pytest.raises(CannotTell, match="username and password"):
            scheduler(server.url, tmp_path).read("daily")
        with pytest.raises(CannotTell, match="check dags_folder"):
            scheduler(server.url, tmp_path / "typo").read("daily")


@pytest.mark.parametrize(
    ("run", "result", "status"),
    [
        ({}, {}, "succeeded"),
        ({}, None, "unknown"),
        ({"state": "failed"}, None, "unknown"),
        ({"state": "failed"}, {}, "unknown"),
        ({}, {"sha256": "0" * 64}, "unknown"),
        ({}, {"status": "failed", "error": "marked as a success afterwards"}, "failed"),
        ({"dag_run_id": "another"}, {}, CannotTell),
        ({"state": "great"}, {}, CannotTell),
        ({}, {"rows": "many"}, CannotTell),
    ],
)
def test_a_run_succeeds_only_when_airflow_and_the_task_agree(run, result, status, tmp_path):
    def answer(heard):
        if "xcomEntries" not in heard.path:
            return 200, RUN | run
        if result is None:
            return 404, {"detail": "XCom entry with key: `result` not found"}
        return 200, {"run_id": "run_1", "value": RESULT | result}

    with after_login(answer) as server:
        try:
            assert scheduler(server.url, tmp_path).read_run("daily", "run_1").status == status
        except CannotTell:
            assert status is CannotTell


def test_ticks_are_read_back_as_far_as_the_last_one_seen(tmp_path):
    times = [f"2024-03-02T{minute // 60:02}:{minute % 60:02}:00Z" for minute in reversed(range(200))]
    ticks = [RUN | {"dag_id": "daily", "dag_run_id": time, "state": "queued", "run_after": time} for time in times]

    def answer(heard):
        offset = int(parse_qs(urlsplit(heard.path).query).get("offset", [0])[0])
        return 200, {"dag_runs": ticks[offset : offset + 25]}

    with after_login(answer) as server:
        runs = scheduler(server.url, tmp_path).recent_runs("daily", datetime(2024, 3, 2, 2, 20, tzinfo=UTC))
    assert [run.id for run in runs] == times[:75]


def test_a_file_that_airflow_never_loads_is_not_a_job(tmp_path):
    missing = 404, {"detail": "Dag with id daily__run was not found"}
    known = {"/api/v2/version": (200, {"version": "3.2.0rc1"}), CONNECTION: (200, {"connection_id": "shop_conn"})}
    with after_login(lambda heard: known.get(heard.path, missing) if heard.method == "GET" else (201, {})) as server:
        airflow = scheduler(server.url, tmp_path)
        assert airflow.read("daily") is None
        for call in lambda: airflow.publish(JOB), lambda: airflow.read("daily"):
            with pytest.raises(CannotTell, match="has not loaded"):
                call()


@pytest.mark.parametrize(
    ("version", "named"),
    [("3.0.6", "this is Airflow 3.0.6"), ("3.1.5", "needs 3.2 or later"), ("3.10.0", "no connection shop_conn")],
)
def test_an_old_airflow_or_a_missing_connection_is_refused_at_once_and_by_the_doctor(version, named, tmp_path):
    def answer(heard):
        return (200, {"version": version}) if heard.path.endswith("/version") else (404, {"detail": heard.path})

    with after_login(answer) as server:
        entry = {"kind": "airflow", "url": server.url, "dags_folder": str(tmp_path), "username": "a", "password": "b"}
        entry["connections"] = {"shop": "shop_conn"}
        config = Config.model_validate({"schedulers": {"it": entry, "vault": entry | {"verify_connections": False}}})
        for call in lambda: scheduler(server.url, tmp_path).publish(JOB), lambda: probes.scheduler(config, "it"):
            with pytest.raises(SchedulerRefused, match=named):
                call()
        if version == "3.10.0":
            assert probes.scheduler(config, "vault") == "airflow answers"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a@b", "a..b", "daily__run"])
def test_a_name_that_airflow_cannot_hold_is_refused_before_anything_is_asked(name, tmp_path):
    with receiving() as server, pytest.raises(Invalid, match="choose another"):
        scheduler(server.url, tmp_path).check(job(name=name))
    assert not server.heard


def test_when_airflow_cannot_tell_a_create_needs_approval_and_does_not_succeed(service, shop, tmp_path):
    revision, dags = shop.author.artifacts.create(shop.name, "load", LOAD), tmp_path / "dags"
    dags.mkdir()
    with after_login(lambda _: (200, {"status": "success"})) as server:
        entry = {
            "kind": "airflow",
            "url": server.url,
            "dags_folder": str(dags),
            "username": "svc",
            "password": "s3cret",
        }
        configure(service.platform.home, "schedulers", shop.name, entry | {"connections": {shop.name: "shop_conn"}})
        placing = {"artifact": revision.artifact, "scheduler": shop.name, "confirm": [*revision.report.levels]}
        asked = shop.author.operations.request("create", f"{shop.name}_daily", **placing, wait=30)
        assert asked.status == "awaiting_approval"
        ended = shop.admin.operations.approve(asked.id, wait=30)
    assert ended.status == "unknown" and "not what Airflow 3 gives" in ended.reason
    assert not list(dags.iterdir())
