"""Each released home goes on working under today's code, through real processes. Only the model is scripted."""

import json
import sqlite3
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from counterfoil.errors import Unauthenticated
from counterfoil.home import Home
from counterfoil.interfaces.client import Client
from counterfoil.platform.audit.record import verify_record
from tests import servers
from tests.platform.publishing.desk import eventually
from tests.processes import run, serving
from tests.scripted_model import ScriptedModel, finish, save
from tests.seeded import DDL, QUERY, SOURCE, UPLOADS
from tests.service import configure, model_entry
from tests.upgrades.released import ARCHIVES, Released, load_into_postgres, unpack

MOMENT = sa.DateTime(timezone=True)
OPERATIONS = sa.table("operations", sa.column("expires_at", MOMENT))
EMBEDDED_JOBS = sa.table("embedded_jobs", sa.column("name"), sa.column("next_tick", MOMENT))
LEAP_DAY = datetime(2024, 2, 29, tzinfo=UTC)
"""The jobs tick on each 29 February."""


@dataclass
class Upgraded:
    released: Released
    url: str
    model: ScriptedModel
    owner: Client
    approver: Client

    @property
    def ids(self):
        return self.released.ids

    def counterfoil(self, *arguments):
        return run(self.released.home.path, *arguments, COUNTERFOIL_URL=self.url, COUNTERFOIL_TOKEN=self.token)

    @property
    def token(self):
        return self.released.tokens["owner"]


@pytest.fixture(scope="module", params=ARCHIVES)
def upgraded(request, tmp_path_factory):
    released = unpack(request.param, tmp_path_factory.mktemp("released"))
    store_url = f"sqlite:///{released.home.path / 'counterfoil.db'}"
    if request.param.endswith("postgres"):
        store_url = servers._fresh_database(request.getfixturevalue("postgres_server"))
        load_into_postgres(released, store_url)
    set_the_clocks(store_url)
    released.configure_sources(released.home)
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel().serving())
        configure(released.home, "models", "default", model_entry(model))
        server = stack.enter_context(serving(released.home.path))
        assert server.poll() is None, "the upgraded server did not start"
        owner, approver = (stack.enter_context(Client(server.url, released.tokens[n])) for n in ("owner", "approver"))
        yield Upgraded(released, server.url, model, owner, approver)


def set_the_clocks(store_url):
    """However old the home is, its approvals have not expired and its jobs have missed a tick. No hash covers these."""
    with sa.create_engine(store_url, poolclass=sa.NullPool).begin() as db:
        db.execute(OPERATIONS.update().values(expires_at=datetime.now(UTC) + timedelta(days=1)))
        db.execute(EMBEDDED_JOBS.update().where(EMBEDDED_JOBS.c.next_tick.is_not(None)).values(next_tick=LEAP_DAY))


def rows(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def ended_ticks(upgraded, job):
    ticks = [each for each in upgraded.owner.jobs.runs(job) if each.tick]
    return ticks if all(each.ended_at for each in ticks) else None


def test_started_jobs_tick(upgraded):
    for job in "zzdata_job", "marked", "synced":
        ticks = eventually(lambda job=job: ended_ticks(upgraded, job), seconds=90, pause=0.2)
        assert {(tick.status, tick.error) for tick in ticks} == {("succeeded", None)}, job
    assert ("2024-02-28",) in rows(upgraded.released.warehouse, "SELECT day FROM open_days")


def test_an_operation_that_was_in_the_queue_is_carried_out(upgraded):
    done = upgraded.owner.operations.get(upgraded.ids["queued"], wait=90)
    assert (done.status, done.reason) == ("succeeded", None)
    assert (2, "2024-03-02", 20) in rows(upgraded.released.mart, "SELECT * FROM sales")


@pytest.mark.parametrize("action", ["run", "backfill", "start", "overwrite", "retire", "apply"])
def test_a_waiting_approval_can_be_approved(upgraded, action):
    done = upgraded.approver.operations.approve(upgraded.ids["waiting"][action], wait=90)
    assert (done.action, done.status, done.reason) == (action, "succeeded", None)


def test_a_stopped_backfill_resumes_at_the_day_that_failed(upgraded):
    with closing(sqlite3.connect(upgraded.released.warehouse)) as warehouse, warehouse:
        warehouse.execute("DELETE FROM zzdata_new WHERE id = 2")
    done = upgraded.owner.operations.resume(upgraded.ids["stopped"], wait=90)
    assert (done.status, done.progress.done, done.progress.total) == ("succeeded", 3, 3)
    assert rows(upgraded.released.warehouse, "SELECT id FROM zzdata_new ORDER BY id") == [(1,), (2,), (3,)]


def test_a_parked_command_takes_its_answer_and_is_retried_at_the_models_new_address(upgraded):
    commands, asking = upgraded.owner.commands, upgraded.ids["asking"]
    upgraded.model.plays("Ask zzchat_doubt", [save("answered", QUERY), finish()])
    answered = commands.answer(asking, "The net amount.", wait=90)
    assert answered.status == "failed" and "retry with the latest snapshot" in answered.reason
    assert commands.retry(asking, latest=True, wait=90).outcome == "delivered"


def test_a_call_keeps_its_terms_and_its_decision_wakes_its_command(upgraded):
    call = upgraded.approver.operations.reject(upgraded.ids["call"])
    assert (call.status, call.terms.arguments) == ("rejected", {"title": "zzdata_held"})
    assert upgraded.owner.commands.get(upgraded.ids["calling"], wait=90).status != "waiting"


def test_no_job_shows_drift_and_no_table_gets_a_new_version(upgraded):
    change = upgraded.owner.sources.import_dump(SOURCE, DDL.encode())
    assert (change.added, change.updated, change.dropped) == ([], [], [])
    assert upgraded.owner.sources.table(SOURCE, "zzdata_log").definition.primary_key == ("day",)
    jobs = [upgraded.owner.jobs.read_back(job.name) for job in upgraded.owner.jobs.list()]
    assert len(jobs) >= 6 and [(job.name, job.drift) for job in jobs if job.drift] == []


def test_uploads_and_the_lock_file_are_still_known(upgraded):
    assert upgraded.owner.queries.run(UPLOADS, "SELECT zzdata_head FROM zzdata_upload").rows == [["zzdata_value"]]
    scripts = upgraded.released.folder / "scripts"
    imported = upgraded.counterfoil("artifact", "import", scripts, "--source", SOURCE, "--format", "json")
    assert {json.loads(line)["status"] for line in imported.stdout.splitlines()} == {"unchanged"}, imported.stderr


def test_the_audit_passes_and_old_work_exports_a_sound_counterfoil(upgraded):
    audited = upgraded.counterfoil("audit")
    assert audited.returncode == 0, audited.stdout + audited.stderr
    for job in "zzdata_job", "marked", "synced", "appended", "gone":
        assert verify_record(upgraded.owner.records.job(job))[1] == []


@pytest.mark.parametrize("name", ARCHIVES)
def test_old_counterfoil_files_verify(name, tmp_path):
    files = sorted(unpack(name, tmp_path).folder.glob("*.counterfoil.json"))
    assert len(files) == 6
    assert [fault for file in files for fault in verify_record(file.read_bytes())[1]] == []


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_old_backup_restores_with_its_tokens_revoked(name, tmp_path, request):
    released = unpack(name, tmp_path)
    home = Home(tmp_path / "restored")
    released.configure_sources(home)
    if name.endswith("postgres"):
        configure(home, "database_url", None, request.getfixturevalue("postgres_url"))
    for arguments in ("restore", tmp_path / "backup.zip"), ("audit",):
        ran = run(home.path, *arguments)
        assert ran.returncode == 0, ran.stdout + ran.stderr
    with serving(home.path) as server, Client(server.url, released.tokens["owner"]) as old:
        with pytest.raises(Unauthenticated):
            old.jobs.get("marked")
        with Client(server.url, home.admin_token.read_text().strip()) as admin:
            assert admin.jobs.get("marked").parameters == {"city": "北京", "share": 0.25}
