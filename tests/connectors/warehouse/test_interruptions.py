"""Scripts that are stopped, overtaken or cut off, on real servers."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from counterfoil.connectors.sync.transfer import Side, Transfer, run_sync
from counterfoil.connectors.warehouses.scripts import RunOptions, run_script
from counterfoil.sql.sync.definition import Sync
from tests.connectors.sync.conftest import database  # noqa: F401
from tests.connectors.warehouse.test_script import cutting_after
from tests.platform.publishing.desk import eventually
from tests.servers import MYSQL_ENGINES

SLEEP = {"postgres": "SELECT 1 AS id FROM pg_sleep(600)", "mysql": "SELECT SLEEP(600) AS id"}
SLEEPING = {
    "postgres": "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
    "mysql": "SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep'",
}
RELOAD = ["DELETE FROM t", "INSERT INTO t VALUES (1)"]


@pytest.fixture(params=["postgres", *MYSQL_ENGINES])
def server(request, database):  # noqa: F811
    made = database(request.param)
    made.run("CREATE TABLE t (id INTEGER)")
    return made


@pytest.mark.parametrize("kind", ["load", "sync"])
def test_a_stop_cancels_the_statement_on_the_server_and_rolls_back(server, kind):
    options, side, sleep = RunOptions(), Side(server.dialect, server.url), SLEEP[server.dialect]
    with ThreadPoolExecutor() as threads:
        if kind == "load":
            running = threads.submit(run_script, server.url, server.dialect, [RELOAD[1], sleep], 60, options)
        else:
            transfer = Transfer(Sync(into="other::t", mode="replace"), side, side, ("t",))
            running = threads.submit(run_sync, transfer, sleep, None, 60, options)
        eventually(lambda: server.run(SLEEPING[server.dialect]), 30)
        options.stop.set()
    result = running.result()
    assert result.nothing_committed and "the service was stopping" in result.error
    assert (server.run(SLEEPING[server.dialect]), server.run("SELECT id FROM t")) == ([], [])


def test_a_run_that_froze_before_its_commit_and_the_next_run_do_not_both_load(server):
    if server.dialect == "mysql":  # Under this common setting, the second DELETE takes no gap lock.
        server.url += "?init_command=SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED"
    else:
        server.url += "%20-cdefault_transaction_isolation%3Drepeatable%5C%20read"
    frozen, woken, fences = threading.Event(), threading.Event(), iter([False, False, True])

    def fence():
        if next(fences):
            frozen.set()
            woken.wait(30)

    with ThreadPoolExecutor() as threads:
        first = threads.submit(run_script, server.url, server.dialect, RELOAD, 60, RunOptions(lock="job", fence=fence))
        assert frozen.wait(30)
        threading.Timer(1, woken.set).start()
        second = run_script(server.url, server.dialect, RELOAD, 60, RunOptions(lock="job"))
    assert (first.result().status, second.status, server.run("SELECT id FROM t")) == ("succeeded", "succeeded", [(1,)])


@pytest.mark.parametrize("engine", MYSQL_ENGINES)
def test_a_lost_connection_to_mysql_is_in_doubt_only_if_a_table_without_transactions_is_in_reach(database, engine):  # noqa: F811
    server = database(engine)
    server.run("CREATE TABLE t (id INTEGER)", "CREATE TABLE old (id INTEGER) ENGINE = MyISAM")
    server.url += "?ssl_disabled=true" * (engine == "mysql")  # The relay must see the INSERT.
    server.run("CREATE VIEW v AS SELECT id FROM old")

    def cut_off(table):
        with cutting_after(b"INSERT INTO", server.url) as url:
            return run_script(url, "mysql", [f"INSERT INTO {table} VALUES (1)"], 20)

    assert (cut_off("t").nothing_committed, server.run("SELECT id FROM t")) == (True, [])
    assert [cut_off(table).status for table in ("old", "v")] == ["unknown", "unknown"]
