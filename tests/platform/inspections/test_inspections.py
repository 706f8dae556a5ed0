"""Inspections in a running service. The analyst's model is scripted."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.platform.feature import RESTORED, Restoring
from counterfoil.platform.inspections.changing import change
from counterfoil.platform.inspections.restore import settle_inspections
from counterfoil.platform.inspections.runner import InspectionRunner
from counterfoil.platform.inspections.tables import inspection_runs, inspections
from counterfoil.platform.inspections.ticker import InspectionTicker
from counterfoil.platform.results.integrity import results_match_their_receipts
from counterfoil.platform.results.tables import results
from counterfoil.platform.store.columns import now
from tests.platform.delivery.test_analyst import SOUND, TOTAL, report, team
from tests.processes import run
from tests.receiver import receiving
from tests.scripted_model import call, finish
from tests.service import configure

REGISTRY = b"""
metrics:
  revenue: {table: orders, expr: SUM(amount), time: day}
dimensions:
  day: {table: orders, expr: day}
  city: {table: customers, expr: city}
"""
SELDOM = "0 0 29 2 *"
BY_CITY = {"metrics": ["revenue"], "by": ["city"]}


@pytest.fixture
def site(shop):
    """Ten weeks of sales that fell to 417 in the last two days, and a webhook."""
    days = [(now().date() - timedelta(days=back), 417 if back < 3 else 1000 + back % 5) for back in range(70)]
    with closing(sqlite3.connect(shop.warehouse)) as warehouse, warehouse:
        sales = [(str(day), amount) for day, amount in days]
        warehouse.executemany("INSERT INTO orders (customer_id, day, amount) VALUES (1, ?, ?)", sales)
    shop.admin.metrics.put(shop.name, REGISTRY)
    platform = shop.service.platform
    with receiving() as receiver:
        entry = {"url": receiver.url, "secret": "s3cret", "sources": [shop.name]}
        configure(platform.home, "notifications", None, {shop.name: entry})
        yield shop
        configure(platform.home, "notifications", None, {})
    with platform.store.write() as db:
        db.execute(inspections.update().values(next_tick=None))


@pytest.fixture
def analyst(site, monkeypatch):
    """Plays its `script` to whatever is sent next."""
    commands, analyst = site.service.platform.commands, SimpleNamespace(script=team([TOTAL, report(SOUND), finish()]))
    creation = commands.creation

    def scripted(actor, request):
        site.service.model.plays(request.text, analyst.script)
        return creation(actor, request)

    monkeypatch.setattr(commands, "creation", scripted)
    allow_rows(site, True)
    return analyst


def told(shop):
    return [item.notice for item in shop.admin.notifications.list() if item.webhook == shop.name][::-1]


def events(shop):
    return [notice.event for notice in told(shop)]


def allow_rows(shop, allowed):
    settings = {"dialect": "sqlite", "url": f"sqlite:///{shop.warehouse}", "rows_to_models": allowed}
    configure(shop.service.platform.home, "sources", shop.name, settings)


def eventually(read):
    deadline = time.monotonic() + 60
    while not (found := read()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_an_anomaly_is_announced_once_and_its_figures_reach_only_those_granted_them(site):
    own, name, platform = site.author.inspections, site.name, site.service.platform
    own.create(site.name, name, SELDOM, check=BY_CITY)
    first, second = own.run(name), own.run(name)

    [finding] = first.findings
    assert (finding.verdict, finding.value, finding.group) == ("low", 417, {"city": "north"})
    assert finding.period == first.created_at.date() - timedelta(days=1)
    assert [(each.status, each.announced) for each in (first, second)] == [("anomalous", True), ("anomalous", False)]
    assert first.definitions == {"city": 1, "day": 1, "revenue": 1}
    assert [str(finding.period), "north", 417] in site.author.http.get(f"/v1/results/{first.result}").json()["rows"]
    with platform.store.read() as db:
        assert not list(results_match_their_receipts(db))
    [notice] = told(site)
    assert notice.data == {"source": site.name, "inspection": name, "owner": site.author.name, "run": first.id}
    assert "north" not in notice.text and "417" not in notice.text.replace(first.id, "").replace(name, "")

    colleague, filtered = site.user(), site.user()
    site.admin.access.grant(filtered.name, site.name, [], rows={"customers": "city = 'south'"})
    assert colleague.inspections.get_run(name, first.id) == first
    for reader in filtered, site.service.user("author", name=site.author.name, agent=True):
        assert reader.inspections.get(name).runs[0].withheld
        assert "north" not in reader.http.get(f"/v1/inspections/{name}").text
    with pytest.raises(Forbidden, match="runs as"):
        colleague.inspections.pause(name)
    with pytest.raises(NotFound):
        site.user(tables=["orders"]).inspections.get(name)

    with closing(sqlite3.connect(site.warehouse)) as warehouse, warehouse:
        warehouse.execute("UPDATE orders SET amount = 1002 WHERE amount = 417")
    with platform.store.write() as db:
        db.execute(inspection_runs.insert(), {"id": "irn_later", "inspection": name, "status": "queued"})
    for _ in range(2):  # As when a worker is presumed dead.
        platform.services[InspectionRunner].run("irn_later", now() + timedelta(hours=1))
    assert own.get_run(name, "irn_later").status == "normal"
    assert events(site) == ["inspection.anomaly", "inspection.cleared"]
    assert len(list(site.author.queries.results(site.name))) == 3

    with platform.store.write() as db:  # As when old results are pruned.
        db.execute(results.delete().filter_by(id=first.result))
    assert own.get_run(name, first.id) == first.model_copy(update={"result": None})
    assert filtered.inspections.get_run(name, first.id).findings == []


def test_a_run_has_the_owners_permissions_of_that_moment_and_a_failure_its_reason(site):
    own, name = site.author.inspections, site.name
    for fault, options in {
        'no metric "revenu"': {"check": {"metrics": ["revenu"]}},
        "time zone": {"check": BY_CITY, "timezone": "Mars"},
        "either metrics": {},
    }.items():
        with pytest.raises(Invalid, match=fault):
            own.create(site.name, name, SELDOM, **options)
    with pytest.raises(Forbidden, match="rows_to_models"):
        own.create(site.name, name, SELDOM, report="Sales")
    own.create(site.name, name, SELDOM, check=BY_CITY | {"period": "now", "min": 1})
    with pytest.raises(Conflict, match="is taken"):
        own.create(site.name, name, SELDOM, check=BY_CITY)
    assert own.run(name).status == "normal"

    site.rows("ALTER TABLE orders RENAME TO hidden")
    assert ["no such table" in own.run(name).reason for _ in range(2)] == [True, True]
    site.rows("ALTER TABLE hidden RENAME TO orders")
    site.admin.access.grant(site.author.name, site.name, [], rows={"customers": "city = 'south'"})
    assert {each.group["city"] for each in site.admin.inspections.run(name).findings} == {None}
    assert events(site) == ["inspection.failed"]

    site.rows("ALTER TABLE orders RENAME TO hidden")
    with site.service.platform.store.write() as db:  # As when it was mended at once, and fails again a day later.
        change(db, name, failed_at=now() - timedelta(days=1))
    assert (own.run(name).status, events(site)) == ("failed", ["inspection.failed"] * 2)
    own.remove(name)
    assert list(own.list(site.name)) == []


def test_an_outage_makes_one_run_whoever_ticks_and_a_pause_or_a_restore_none(site):
    own, name, platform = site.author.inspections, site.name, site.service.platform
    own.create(site.name, name, SELDOM, check=BY_CITY)
    long_ago, yesterday = now() - timedelta(days=9_000), now().date() - timedelta(days=1)
    with platform.store.write() as db:
        change(db, name, next_tick=long_ago, judged_through=long_ago.date())
    with ThreadPoolExecutor(6) as workers:
        list(workers.map(platform.services[InspectionTicker].queue_due_runs, [None] * 6))
    [queued] = own.runs(name)
    ended = own.get_run(name, queued.id, wait=60)
    assert (ended.tick, ended.counts, ended.findings[0].period) == (long_ago, {"low": 2, "normal": 5}, yesterday)
    assert own.get(name).next_tick > now()

    assert own.pause(name).paused
    platform.services[InspectionTicker].queue_due_runs(now() + timedelta(days=9_000))
    assert (own.resume(name).next_tick > now(), len(own.get(name).runs)) == (True, 1)

    for keep_started in True, False:
        with platform.store.write() as db:
            change(db, name, next_tick=long_ago)
            db.execute(inspection_runs.update().filter_by(id=queued.id).values(status="queued"))
            restoring = Restoring(platform.store, db, platform.queues, platform.signals, keep_started)
            assert settle_inspections(restoring) == {"paused_inspections": [] if keep_started else [name]}
        platform.services[InspectionTicker].queue_due_runs()
        assert [(each.status, each.reason) for each in own.runs(name)] == [("failed", RESTORED)]


def test_a_new_anomaly_is_analysed_once_and_announced_even_if_it_cannot_be(site, analyst):
    own, name, other = site.author.inspections, site.name, f"{site.name}_refused"
    for each in name, other:
        own.create(site.name, each, SELDOM, check=BY_CITY | {"analyse": True})
    first, second = own.run(name), own.run(name)
    assert eventually(lambda: own.get_run(name, first.id).artifact)
    [command] = site.author.commands.list()
    assert (command.id, command.agent, second.command) == (first.command, "analyst", None)
    assert 'revenue for city = "north" is 417, below its recent range' in command.text

    allow_rows(site, False)
    refused = own.run(other)
    assert (refused.status, refused.command, "no analysis was started" in refused.reason) == ("anomalous", None, True)
    assert events(site) == ["inspection.anomaly", "report.delivered", "inspection.anomaly"]


def test_a_recurring_report_is_revised_and_fails_if_it_only_repeats_old_figures(site, analyst):
    own, name = site.author.inspections, site.name

    def played(script):
        analyst.script = script
        return own.run(name)

    own.create(site.name, name, SELDOM, report="Sales")
    reworded = call("edit_report", name="revenue", edits=[{"old": "Revenue was", "new": "Sales were"}])
    first = played(team([TOTAL, report(SOUND), finish()]))
    second = played(team([TOTAL, report(SOUND), finish()]))
    stale = played(team([reworded, finish()]))
    asking = played({"You plan an analysis": [[call("ask_user", question="Which sales?")]]})
    failed = played(team("Revenue was 9000."))

    assert [(each.status, each.artifact) for each in (first, second)] == [("delivered", first.artifact)] * 2
    assert second.revision == 2
    assert (stale.status, "no result of this run" in stale.reason) == ("failed", True)
    assert (asking.status, own.get_run(name, asking.id).status) == ("waiting", "failed")
    assert (failed.status, "9000" in failed.reason) == ("failed", True)
    assert events(site) == [f"report.{end}" for end in ("delivered", "delivered", "failed", "waiting", "failed")]


def test_the_command_line_says_what_was_found(site, tmp_path):
    def counterfoil(*words):
        return run(
            tmp_path, "inspection", *words, COUNTERFOIL_URL=site.service.url, COUNTERFOIL_TOKEN=site.author.token
        )

    created = counterfoil("create", site.name, "revenue", "--cron", SELDOM, "--where", "city = north", "--min", "500")
    assert 'revenue where city = "north" for each day: at least 500' in created.stdout
    assert counterfoil("run", site.name).returncode == 1
    assert "revenue is 417, below its threshold (≥ 500)" in counterfoil("show", site.name).stdout
