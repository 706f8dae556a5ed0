"""Real processes on a home that was moved to PostgreSQL, told to stop in the middle of their work."""

import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx2
import pytest

from counterfoil.bootstrap import Platform
from counterfoil.home import Home
from counterfoil.interfaces.client import Client
from counterfoil.platform.backups.moving import move_store
from tests import servers
from tests.platform.backups.site import Site, faults
from tests.platform.publishing.desk import eventually
from tests.platform.telemetry.spans import CALLER, TRACEPARENT, paths
from tests.processes import COMMAND, environment, serving
from tests.receiver import receiving
from tests.scripted_model import ScriptedModel, finish, save
from tests.service import configure, model_entry

pytestmark = pytest.mark.heavy

SQL = "SELECT mark FROM new_log"
REQUEST = "List the marks"


@pytest.fixture(scope="module")
def story(tmp_path_factory, postgres_server):
    """A worker is stopped during a job run. Then a server is stopped during an attempt, which a second one follows."""
    home, seen = Home(tmp_path_factory.mktemp("home")), SimpleNamespace()
    with ScriptedModel().serving() as model, receiving(lambda _: (200, b"")) as collector:
        configure(home, "models", "default", model_entry(model))
        site = Site(home)
        seen.operation = site.done("run")
        move_store(home, site.platform.store, servers._fresh_database(postgres_server))
        site.platform = Platform(home)
        traced = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url}
        stop_a_worker(site, seen, traced)
        stop_a_server(site, seen, traced, model)
    seen.site, seen.exported = site, [heard.body for heard in collector.heard if heard.path == "/v1/traces"]
    return seen


def stop_a_worker(site, seen, variables):
    url, admin = f"http://127.0.0.1:{(port := servers.free_port())}", site.actor("admin")
    command, variables = [COMMAND, "worker", "--port", str(port)], environment(site.platform.home.path, **variables)
    with closing(sqlite3.connect(site.warehouse)) as warehouse, ExitStack() as stack:
        warehouse.execute("BEGIN IMMEDIATE")
        worker = stack.enter_context(subprocess.Popen(command, env=variables, stderr=subprocess.PIPE, text=True))
        stack.callback(worker.kill)
        eventually(lambda: site.platform.jobs.get(admin, "daily").runs[0].status == "running", 60, 0.2)
        with httpx2.Client(base_url=url, verify=False, headers=bearer(site)) as http:
            seen.worker_routes = [http.get(path) for path in ("/health", "/metrics", "/v1/me")]
        worker.terminate()
        seen.drained = any("draining" in line for line in worker.stderr)
        warehouse.rollback()
        seen.worker_log, seen.worker_exit = worker.stderr.read(), worker.wait(60)
    seen.run = site.platform.jobs.get(admin, "daily").runs[0]


def stop_a_server(site, seen, variables, model):
    reached, released, home = threading.Event(), threading.Event(), site.platform.home.path

    def second_turn():
        reached.set()
        released.wait(120)
        return [finish()]

    model.plays(REQUEST, [save("marks", SQL)], second_turn)
    with serving(home, **variables) as first, ThreadPoolExecutor() as threads, ExitStack() as stack:
        stack.callback(released.set)
        headers = bearer(site) | {"traceparent": TRACEPARENT}
        sent = {"json": {"source": "log", "text": REQUEST}, "headers": headers, "timeout": 120, "verify": False}
        waiting = threads.submit(httpx2.post, f"{first.url}/v1/commands?wait=600", **sent)
        assert reached.wait(60)
        with serving(home, **variables) as second, Client(second.url, site._tokens["admin", False]) as client:
            events = client.commands.events(next(client.commands.list()).id)
            seen.events = [next(events)]
            first.terminate()
            seen.waited, seen.server_exit = waiting.result(), first.wait(60)
            released.set()
            seen.events += events


def bearer(site):
    return {"Authorization": f"Bearer {site._tokens['admin', False]}"}


def test_a_worker_that_is_told_to_stop_finishes_the_run_that_the_move_carried_over(story):
    assert (story.drained, story.worker_exit, story.run.status) == (True, 0, "succeeded")
    assert "Traceback" not in story.worker_log
    assert story.site.operation(story.operation).status == "succeeded"
    assert len(story.site.rows("SELECT * FROM new_log")) == 1
    assert faults(story.site.platform.store) == []


def test_a_lone_worker_answers_for_its_health_and_metrics_and_nothing_else(story):
    assert [response.status_code for response in story.worker_routes] == [200, 200, 404]
    assert 'counterfoil_unfinished_runs{status="running"} 1.0' in story.worker_routes[1].text


def test_a_server_that_is_told_to_stop_answers_those_who_wait(story):
    assert (story.server_exit, story.waited.status_code, story.waited.json()["status"]) == (0, 201, "running")


def test_another_process_streams_each_event_once_across_the_handover(story):
    numbered = [event for event in story.events if hasattr(event, "id")]
    kinds = [event.data.type for event in numbered]

    assert [event.id for event in numbered] == list(range(1, len(numbered) + 1))
    assert ([kinds.count(kind) for kind in ("started", "saved")], numbered[-1].data.status) == ([2, 1], "succeeded")


def test_one_trace_follows_a_command_from_its_caller_through_both_processes(story):
    assert paths(story.exported, CALLER) == [
        "POST /v1/commands",
        *["POST /v1/commands > attempt"] * 2,
        *["POST /v1/commands > attempt > model_call scripted"] * 3,
        "POST /v1/commands > attempt > tool_call save_sql",
    ]
    assert "job_run" in paths(story.exported)
