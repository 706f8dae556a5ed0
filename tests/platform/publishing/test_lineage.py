"""OpenLineage's own client sends to a server of ours on loopback."""

from datetime import timedelta

import pytest

from counterfoil.home import Home
from counterfoil.platform.config import Config
from counterfoil.platform.lineage.naming import dataset_name
from counterfoil.platform.lineage.sending import Lineage
from counterfoil.platform.store.columns import now
from counterfoil.sql.table_ref import TableRef
from tests.clock import clock
from tests.platform.publishing.test_reload import DAYS, Mart, load
from tests.receiver import receiving
from tests.service import configure

__all__ = ["clock"]


@pytest.fixture
def mart(tmp_path):
    mart = Mart(Home(tmp_path))
    mart.place("ods", load("ods", "SUM(amount)", "raw"), timezone="Asia/Shanghai")
    return mart


def send(mart, url):
    configure(mart.platform.home, "openlineage", None, {"url": url, "api_key": "key-1"})
    for _ in range(3):
        mart.platform.services[Lineage].send_due_events()


def test_each_run_is_told_once_with_its_tables_and_never_its_error(mart):
    mart.do("run", "ods", from_=DAYS[0])
    mart.rows("CREATE TRIGGER fault BEFORE INSERT ON ods BEGIN SELECT RAISE(ABORT, 'zebra'); END")
    mart.do("run", "ods", from_=DAYS[1])
    with receiving() as server:
        send(mart, server.url + "/marquez")
    first, second, completed, failed = events = [heard.json() for heard in server.heard]
    assert [event["eventType"] for event in events] == ["START", "START", "COMPLETE", "FAIL"]
    assert first["run"]["runId"] == completed["run"]["runId"] != second["run"]["runId"] == failed["run"]["runId"]
    assert {(each.path, each.headers["authorization"]) for each in server.heard} == {
        ("/marquez/api/v1/lineage", "Bearer key-1")
    }
    assert completed["run"]["facets"]["nominalTime"]["nominalStartTime"] == "2024-02-29T16:00:00+00:00"
    (output,) = completed["outputs"]
    assert (completed["job"]["name"], output["namespace"], output["name"]) == ("ods", "counterfoil://log", "ods")
    assert "raw" in [each["name"] for each in completed["inputs"]]
    assert output["outputFacets"]["outputStatistics"]["rowCount"] == 1
    (source,) = output["facets"]["columnLineage"]["fields"]["total"]["inputFields"]
    assert (source["name"], source["field"]) == ("raw", "amount")
    assert b"zebra" not in server.heard[-1].body


def test_a_failing_or_dead_endpoint_harms_no_run_and_gets_the_events_later(mart, clock):
    with receiving(lambda _: (503, b"")) as server:
        send(mart, server.url)
        assert mart.do("run", "ods", from_=DAYS[0]).status == "succeeded"
        send(mart, server.url)
    with receiving(lambda _: 1 / 0) as dead:  # It closes each connection without an answer.
        clock.go_to(now() + timedelta(minutes=2))
        send(mart, dead.url)
        assert mart.do("run", "ods", from_=DAYS[1]).status == "succeeded"
    clock.go_to(now() + timedelta(minutes=2))
    with receiving() as back:
        send(mart, back.url)
    assert (len(server.heard), len(dead.heard)) == (1, 1)
    assert [heard.json()["eventType"] for heard in back.heard] == ["START", "START", "COMPLETE", "COMPLETE"]


@pytest.mark.parametrize(
    ("url", "table", "expected"),
    [
        ("postgresql://me:secret@db.test/shop", "orders", ("postgres://db.test:5432", "shop.public.orders")),
        ("postgresql://db.test:6432/shop", "dw.orders", ("postgres://db.test:6432", "shop.dw.orders")),
        ("mysql://db.test/shop", "orders", ("mysql://db.test:3306", "shop.orders")),
        ("mysql://db.test/shop", "dw.orders", ("mysql://db.test:3306", "dw.orders")),
    ],
)
def test_a_table_on_a_server_has_the_name_that_other_tools_give_it(url, table, expected):
    config = Config(sources={"shop": {"dialect": "mysql" if url.startswith("mysql") else "postgres", "url": url}})
    assert dataset_name(config, TableRef("shop", table)) == expected
