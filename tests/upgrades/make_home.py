"""Make the home that later releases must open: one of everything, with work left unfinished at every stage.

Run it once at each release, on the released commit, for each kind of store. Never make a released home again.

    python -m tests.upgrades.make_home sqlite tests/upgrades/homes/1-sqlite.zip
    python -m tests.upgrades.make_home postgres tests/upgrades/homes/1-postgres.zip
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from counterfoil.bootstrap import Platform
from counterfoil.home import Home
from counterfoil.interfaces.api.server import Server
from counterfoil.platform.operations.models import Decision
from tests import servers
from tests.platform.publishing.desk import eventually
from tests.processes import run
from tests.scripted_model import ScriptedModel
from tests.seeded import SELDOM, SOURCE, seeded
from tests.service import Service, configure, model_entry

MART = "mart"
MART_DDL = "CREATE TABLE sales (id INTEGER PRIMARY KEY, day DATE NOT NULL, paid INTEGER);"
SYNC = """/* sync
into: mart::sales
mode: replace
window: day
columns: {paid: zzdata_paid}
*/
SELECT id, day, zzdata_paid FROM zzdata_sales WHERE day = '${bizdate}'
"""
MARKS = """DELETE FROM open_days WHERE day = '${bizdate}';
INSERT INTO open_days (day) SELECT '${bizdate}' WHERE ${share} > 0 AND ${city} = '北京'"""
CONFIRM = ["logic", "engine", "not_rerunnable"]
FIRST_DAY, SECOND_DAY = "2024-03-01", "2024-03-02"


def main(store, archive):
    with TemporaryDirectory() as scratch, ExitStack() as outer:
        home, kept = Home(Path(scratch, "home")), Path(scratch, "kept")
        kept.mkdir()
        model = outer.enter_context(ScriptedModel().serving())
        configure(home, "models", "default", model_entry(model))
        if store == "postgres":
            url, serving = outer.enter_context(servers.postgres_cluster(servers.free_port()))
            outer.enter_context(serving())
            configure(home, "database_url", None, url)
        platform = Platform(home)
        server = Server(platform)
        with ExitStack() as running:
            running.enter_context(server.in_background())
            site = outer.enter_context(seeded(Service(platform, server.url, model, outer), kept))
            for add in _sync, _started_jobs, _ended_operations, _stopped_backfill, _waiting_operations:
                add(site)
            eventually(lambda: all(each["status"] != "pending" for each in site.send("GET", "/notifications")["items"]))
            _export(site, home, kept)
        # This one is approved while no worker runs, so it stays in the queue.
        approver = platform.authenticator.authenticate(site.callers["approver"].token)
        platform.approvals.approve(approver, site.ids["queued"], Decision())

        tokens = {name: caller.token for name, caller in site.callers.items()}
        (kept / "site.json").write_text(json.dumps({"ids": site.ids, "tokens": tokens}, indent=2))
        shutil.copytree(home.files, kept / "home" / "files")
        _counterfoil(home, "audit")
        _counterfoil(home, "backup", kept / "backup.zip")
        if store == "postgres":
            _dump_postgres(url, kept / "store.sql")
        else:
            with closing(sqlite3.connect(home.path / "counterfoil.db")) as db:
                db.execute("VACUUM INTO ?", [str(kept / "home" / "counterfoil.db")])
        with zipfile.ZipFile(archive, "x", zipfile.ZIP_LZMA) as packed:
            for path in sorted(kept.rglob("*")):
                packed.write(path, path.relative_to(kept))


def _request(site, action, job=None, **fields):
    return site.post("/operations?wait=120", action=action, job=job, confirm=CONFIRM, **fields)


def _do(site, action, job=None, **fields):
    operation = _request(site, action, job, **fields)
    if operation["status"] != "succeeded":
        site.approve(operation["id"])


def _save(site, name, sql):
    return site.post("/artifacts", source=SOURCE, name=name, sql=sql)["artifact"]


def _sync(site):
    path = site.warehouse.with_name("mart.db")
    with closing(sqlite3.connect(path)) as mart:
        mart.execute(MART_DDL)
    configure(site.service.platform.home, "sources", MART, {"dialect": "sqlite", "write_url": f"sqlite:///{path}"})
    site.post("/sources", name=MART, dialect="sqlite")
    site.send("PUT", f"/sources/{MART}/ddl", MART_DDL)
    site.post("/grants", subject=site.callers["approver"].name, source=MART, tables=["*"])
    _do(site, "create", "synced", artifact=_save(site, "sync", SYNC), cron=SELDOM)
    _do(site, "start", "synced")
    _do(site, "run", "synced", **{"from": FIRST_DAY})


def _started_jobs(site):
    site.callers["owner"].sources.declare_keys(SOURCE, "zzdata_log", primary_key=["day"])
    _do(site, "start", "zzdata_job")
    marks = site.ids["marks"] = _save(site, "marks", MARKS)
    settings = {"cron": SELDOM, "timezone": "Asia/Shanghai", "after": ["zzdata_job"], "retries": 1}
    _do(site, "create", "marked", artifact=marks, parameters={"share": 0.25, "city": "北京"}, **settings)
    _do(site, "start", "marked")
    site.post(f"/artifacts/{marks}/revisions", base=1, sql=f"-- Marks each day.\n{MARKS}")
    _do(site, "overwrite", "marked", artifact=marks, revision=2)
    _do(site, "backfill", "zzdata_job", downstream=True, **{"from": FIRST_DAY, "to": SECOND_DAY})


def _ended_operations(site):
    _do(site, "apply", artifact=site.ids["ddl"])
    _request(site, "preview", "marked", of="run")
    site.post(f"/operations/{_request(site, 'stop', 'marked')['id']}/reject", by="approver", comment="Not now.")
    _do(site, "create", "gone", artifact=site.ids["risky"], cron=SELDOM)
    for action in "start", "stop", "retire":
        _do(site, action, "gone")


def _stopped_backfill(site):
    """Its second day is already in the table, so the key refuses it."""
    appends = _save(site, "appends", "INSERT INTO zzdata_new (id) VALUES (CAST(strftime('%d', '${bizdate}') AS INT))")
    _do(site, "create", "appended", artifact=appends)
    with closing(sqlite3.connect(site.warehouse)) as warehouse, warehouse:
        warehouse.execute("INSERT INTO zzdata_new VALUES (2)")
    backfill = _request(site, "backfill", "appended", **{"from": FIRST_DAY, "to": "2024-03-03"})
    stopped = site.post(f"/operations/{backfill['id']}/approve?wait=120", by="approver")
    assert (stopped["status"], stopped["progress"]["done"]) == ("failed", 1), stopped
    site.ids["stopped"] = stopped["id"]


def _waiting_operations(site):
    _do(site, "create", "paused", artifact=site.ids["artifacts"], cron=SELDOM)
    _do(site, "create", "outdated", artifact=site.ids["artifacts"], cron=SELDOM)
    _do(site, "create", "unwanted", artifact=site.ids["artifacts"])
    table = _save(site, "another", "CREATE TABLE zzdata_another (id INTEGER PRIMARY KEY)")
    waiting = {
        "run": _request(site, "run", "zzdata_job", **{"from": SECOND_DAY}),
        "backfill": _request(site, "backfill", "zzdata_job", downstream=True, **{"from": FIRST_DAY, "to": SECOND_DAY}),
        "start": _request(site, "start", "paused"),
        "overwrite": _request(site, "overwrite", "outdated", retries=2),
        "retire": _request(site, "retire", "unwanted"),
        "apply": _request(site, "apply", artifact=table),
    }
    assert {operation["status"] for operation in waiting.values()} == {"awaiting_approval"}, waiting
    site.ids["waiting"] = {action: operation["id"] for action, operation in waiting.items()}
    site.ids["queued"] = _request(site, "run", "synced", **{"from": SECOND_DAY})["id"]


def _export(site, home, kept):
    as_owner = {"COUNTERFOIL_URL": site.service.url, "COUNTERFOIL_TOKEN": site.callers["owner"].token}
    _counterfoil(home, "artifact", "export", kept / "scripts", "--source", SOURCE, **as_owner)
    paths = [f"jobs/{job}" for job in ("zzdata_job", "marked", "synced", "appended", "gone")]
    for number, path in enumerate([*paths, f"runs/{site.ids['runs']}"]):
        answer = site.callers["owner"].http.get(f"/v1/{path}/counterfoil").raise_for_status()
        (kept / f"{number}.counterfoil.json").write_bytes(answer.content)


def _dump_postgres(url, path):
    command = [servers.program("pg_dump"), "--inserts", "--no-owner", url.replace("+psycopg", "")]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split("\n")
    # Only psql understands these two commands.
    path.write_text("\n".join(line for line in lines if not line.startswith(("\\restrict", "\\unrestrict"))))


def _counterfoil(home, *arguments, **variables):
    ran = run(home.path, *arguments, **variables)
    assert ran.returncode == 0, ran.stdout + ran.stderr


if __name__ == "__main__":
    main(*sys.argv[1:])
