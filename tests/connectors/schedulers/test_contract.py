"""What every scheduler must do, seen as its users see it: through the API, with rows in PostgreSQL."""

import random
import time
from collections import defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from uuid import uuid4
from zoneinfo import ZoneInfo

import psycopg
import pytest

from counterfoil import bundled
from counterfoil.errors import Conflict
from counterfoil.platform.audit.record import verify_record
from counterfoil.sql.literals import literal
from tests.connectors.schedulers.airflow.jobs import AWKWARD
from tests.service import configure

DEMO = bundled.ROOT / "ops" / "demo"
NAME = '"{{ 订单 }} 100% %s :name; it\'s ""a\\b"""'
TABLES = f"CREATE TABLE t (note text); CREATE TABLE {NAME} ({NAME} text);"
LOAD = "INSERT INTO t (note) VALUES ('${bizdate}')"
DAY = date(2024, 3, 15)


class Team:
    """An author and an approver, with one job on the scheduler under test."""

    counts_rows = counts_each_kind = True

    def __init__(self, service, scheduler, source, url):
        self.scheduler, self.source, self.url = scheduler, source, url
        self.job = f"日报-{uuid4().hex[:8]}.v1"
        self.author, self.approver = service.user("author"), service.user("approver")
        self.admin = service.user("admin", name="admin")
        self.admin.sources.create(source, "postgres")
        self.define(TABLES)
        for user in self.author, self.approver:
            self.admin.access.grant(user.name, source, ["*"], write=["*"])

    def define(self, ddl):
        self.sql(ddl)
        self.admin.sources.import_dump(self.source, ddl.encode())

    def sql(self, sql="SELECT note FROM t ORDER BY note", rows=None):
        with psycopg.connect(self.url.replace("+psycopg", "")) as connection, connection.cursor() as cursor:
            cursor.executemany(sql, rows) if rows else cursor.execute(sql)
            return cursor.fetchall() if cursor.description else None

    def create(self, sql=LOAD, **settings):
        self.revision = self.author.artifacts.create(self.source, "load", sql)
        assert self.do("create", artifact=self.revision.artifact, scheduler=self.scheduler, **settings).reason is None

    def do(self, action, **fields):
        confirm = [*self.revision.report.levels, "not_rerunnable", *(risk.code for risk in self.revision.report.risks)]
        operation = self.author.operations.request(action, self.job, confirm=confirm, wait=300, **fields)
        if operation.status == "awaiting_approval":
            operation = self.approver.operations.approve(operation.id, wait=300)
        return operation

    def state(self):
        return self.author.jobs.read_back(self.job)


@pytest.fixture(params=["embedded", pytest.param("airflow", marks=pytest.mark.heavy)])
def team(request, service, postgres_url):
    home, source = service.platform.home, f"shop_{uuid4().hex[:8]}"
    connections = {"url": postgres_url, "write_url": postgres_url}
    if request.param == "airflow":
        airflow = request.getfixturevalue("airflow")
        configure(home, "schedulers", "airflow", airflow.entry(**{source: airflow.connect(postgres_url)}))
        del connections["write_url"]
    configure(home, "sources", source, {"dialect": "postgres", **connections})
    team = Team(service, request.param, source, postgres_url)
    yield team
    if team.job in [job.name for job in team.author.jobs.list()]:
        assert team.do("retire").status == "succeeded"
    for user in team.author, team.approver:
        team.admin.access.change_user(user.name, enabled=False)


def test_the_demos_job_goes_from_create_to_rows_and_a_rerun_changes_nothing(team):
    team.define((DEMO / "warehouse.sql").read_text() + (DEMO / "daily_order_summary_ddl.sql").read_text())
    expected = fill_warehouse(team)
    team.create((DEMO / "daily_order_summary.sql").read_text(), cron="0 2 * * *", timezone="Asia/Shanghai")
    assert team.state().paused and team.sql("SELECT * FROM daily_order_summary") == []

    changed = len(expected) if team.counts_rows else None
    for deleted in 0, changed:
        run = team.do("run", bizdate=DAY).run
        assert (run.status, run.sha256, run.bizdate, run.rows) == ("succeeded", team.revision.sha256, DAY, changed)
        assert (run.inserted, run.deleted) == ((changed, deleted) if team.counts_each_kind else (None, None))
        assert {
            row[:2]: row[2] for row in team.sql("SELECT pay_date, tier, net_revenue FROM daily_order_summary")
        } == expected
    job = team.state()
    assert (job.paused, job.drift, len(job.runs)) == (True, (), 2)
    assert verify_record(team.approver.records.run(run.id))[1] == []


def test_awkward_sql_names_and_values_reach_the_engine_unchanged(team):
    team.sql("ALTER TABLE t ADD heard text DEFAULT current_query()")
    last = "INSERT INTO t (note) SELECT 'x' -- 100% {{ ds }} :x ?\nWHERE 7 % 2 = 1"
    sql = f"INSERT INTO {NAME} ({NAME}) VALUES ({literal(AWKWARD, 'postgres')}), (${{note}});\r\n{last}"
    team.create(sql, parameters={"note": "unused"})
    assert team.do("run", parameters={"note": AWKWARD}).reason is None
    assert team.sql(f"SELECT {NAME} FROM {NAME}") == [(AWKWARD,), (AWKWARD,)]
    assert team.sql("SELECT heard FROM t") == [(last,)]


def test_a_failed_run_commits_nothing_and_is_tried_again_only_if_that_was_set(team):
    team.sql("CREATE SEQUENCE tries; ALTER TABLE t ADD CHECK (note = 'a' OR nextval('tries') > 2)")
    team.create(f"INSERT INTO t (note) VALUES ('a'); {LOAD}")
    failed = team.do("run", bizdate=DAY)
    assert (failed.status, team.sql()) == ("failed", []) and "check constraint" in failed.run.error

    assert team.do("overwrite", retries=1, retry_delay_seconds=0).status == "succeeded"
    retried = team.do("run", bizdate=DAY)
    assert (retried.status, team.sql()) == ("succeeded", [("2024-03-15",), ("a",)])
    assert retried.run.tries == (2 if team.counts_rows else 0)


def test_the_sql_cuts_days_in_the_jobs_time_zone(team):
    team.define("CREATE TABLE sales (sold_at timestamptz, amount integer)")
    sales = ("2024-03-15 01:00+08", 1), ("2024-03-15 12:00+08", 10), ("2024-03-16 03:00+08", 100)
    team.sql("INSERT INTO sales VALUES (%s, %s)", sales)
    total = "INSERT INTO t (note) SELECT CAST(SUM(amount) AS text) FROM sales WHERE"
    between = "sold_at >= ${bizdate} AND sold_at < ${bizdate+1}"
    team.create(f"{total} {between}; {total} CAST(sold_at AS date) = ${{bizdate}}", timezone="Asia/Shanghai")
    assert (team.do("run", bizdate=DAY).status, team.sql()) == ("succeeded", [("11",), ("11",)])


def test_days_of_23_and_25_hours_are_loaded_whole(team):
    team.define("CREATE TABLE hours (began timestamptz)")
    team.sql("INSERT INTO hours SELECT generate_series(timestamptz '2024-03-01Z', '2024-11-01Z', '1 hour')")
    count = "INSERT INTO t (note) SELECT '${bizdate}' || ': ' || COUNT(*) FROM hours"
    team.create(f"{count} WHERE began >= ${{bizdate}} AND began < ${{bizdate+1}}", timezone="Europe/Berlin")
    for day in date(2024, 3, 31), date(2024, 10, 27):
        assert team.do("run", bizdate=day).status == "succeeded"
    assert team.sql() == [("2024-03-31: 23",), ("2024-10-27: 25",)]


def test_a_timeout_cancels_the_statement_on_the_server(team):
    team.sql("ALTER TABLE t ADD CHECK (pg_sleep(600) IS NOT NULL)")
    team.create(timeout_seconds=1)
    slow = team.do("run")
    assert slow.status == "failed" and "timeout" in slow.reason
    assert (
        team.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()") == []
    )


def test_an_overwrite_keeps_the_job_started_and_an_earlier_revision_rolls_it_back(team):
    team.create(cron="0 0 29 2 *")
    with pytest.raises(Conflict, match="exists"):
        team.create()
    first = team.state()
    assert team.do("start").status == "succeeded"
    second = team.author.artifacts.revise(first.artifact, 1, edits=[("'${bizdate}'", "'second'")])
    assert team.do("overwrite", artifact=first.artifact).status == team.do("run").status == "succeeded"
    job = team.state()
    assert (job.paused, job.cron, job.sha256, job.drift) == (False, "0 0 29 2 *", second.sha256, ())

    assert team.do("overwrite", artifact=first.artifact, revision=1).status == team.do("stop").status == "succeeded"
    job = team.state()
    assert (job.paused, job.sha256) == (True, first.sha256)
    assert (len(job.runs), team.sql()) == (1, [("second",)]), "starting fired a past tick"


def test_retiring_keeps_the_history_and_frees_the_scheduler(team):
    team.create()
    assert team.do("run").status == "succeeded"
    retired = team.do("retire")
    assert (retired.status, retired.read_back.job) == ("succeeded", None)
    assert [run.status for run in team.state().runs] == ["succeeded"]


@pytest.mark.heavy
def test_a_tick_runs_for_the_day_before_in_the_jobs_time_zone(team):
    zone = "Pacific/Kiritimati" if datetime.now(ZoneInfo("UTC")).hour >= 11 else "Etc/GMT+12"  # Not UTC's date.
    team.create(cron="* * * * *", timezone=zone)
    started, deadline = team.do("start"), time.monotonic() + 200
    while not (ended := [run for run in team.state().runs if run.ended_at]):
        assert time.monotonic() < deadline
        time.sleep(2)
    run = ended[-1]
    assert (run.status, run.operation, run.sha256) == ("succeeded", started.id, team.revision.sha256)
    assert run.bizdate == run.started_at.astimezone(ZoneInfo(zone)).date() - timedelta(1)
    assert team.sql()[0] == (run.bizdate.isoformat(),)


def fill_warehouse(team):
    """Retried payments, late refunds and a change of tier. Returns net revenue by day and tier, summed here."""
    chance, promoted = random.Random(1), datetime(2024, 3, 10)
    team.sql("INSERT INTO customers VALUES (1, 'north')")
    tiers = [("silver", datetime(2020, 1, 1), promoted), ("gold", promoted, None)]
    team.sql("INSERT INTO customer_tiers VALUES (1, %s, %s, %s)", tiers)
    orders, payments, refunds, expected = [], [], [], defaultdict(Decimal)
    for order in range(200):
        paid, amount = (
            datetime(2024, 3, 1) + timedelta(hours=chance.randrange(20 * 24)),
            Decimal(chance.randint(500, 9_999)) / 100,
        )
        tries = [
            ("failed", paid - timedelta(1)),
            *(("succeeded", paid + timedelta(n)) for n in range(chance.randint(1, 2))),
        ]
        returned = [Decimal(1)] * chance.randrange(3)
        orders.append((order, paid))
        payments += [(len(payments) + n, order, status, amount, at) for n, (status, at) in enumerate(tries)]
        refunds += [(len(refunds) + n, order, part, paid + timedelta(9)) for n, part in enumerate(returned)]
        if paid.date() <= DAY:
            expected[paid.date(), "gold" if paid >= promoted else "silver"] += amount - sum(returned)
    team.sql("INSERT INTO orders VALUES (%s, 1, %s, false)", orders)
    team.sql("INSERT INTO payments VALUES (%s, %s, %s, %s, %s)", payments)
    team.sql("INSERT INTO refunds VALUES (%s, %s, %s, %s)", refunds)
    return expected
