import pytest

from counterfoil.platform.catalog.versions import NewDefinition, trust
from counterfoil.platform.drift import rechecks
from counterfoil.platform.drift.rechecks import Rechecks
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.scheduling.embedded.ticker import Ticker
from counterfoil.platform.store.columns import now
from counterfoil.sql.ddl.reader import read_ddl
from tests.platform.publishing.desk import eventually
from tests.platform.syncing.test_syncs import MART, Mart
from tests.receiver import receiving
from tests.service import LOAD, QUERY, SHOP, configure

RENAMED = SHOP.replace("amount", "total_due")
COPY = "CREATE TABLE new_copy (id INTEGER, customer INTEGER, day DATE, amount INTEGER);"
VIEW = "CREATE VIEW paid AS SELECT order_id, day, amount FROM orders WHERE amount > 0;"
JOINED = "SELECT SUM(o.amount) AS total FROM orders o JOIN customers c ON c.customer_id = o.customer_id"


@pytest.fixture
def told(service, shop):
    with receiving() as receiver:
        entry = {"url": receiver.url, "secret": "s3cret", "sources": [shop.name], "events": ["job.changed"]}
        configure(service.platform.home, "notifications", None, {shop.name: entry})
        yield lambda: [item.notice for item in shop.admin.notifications.list() if item.webhook == shop.name]
        configure(service.platform.home, "notifications", None, {})


def test_a_rename_flags_exactly_the_jobs_that_it_breaks_until_it_is_undone(floor):
    floor.define(COPY)
    floor.publish(
        sums=LOAD,
        filters="SELECT day FROM (SELECT * FROM orders) o WHERE amount > 5",
        counts="SELECT day, COUNT(*) AS amount FROM orders GROUP BY day -- not the amount",
        copies="DELETE FROM new_copy; INSERT INTO new_copy SELECT * FROM orders",
        namesake="SELECT c.amount FROM new_copy c JOIN orders o ON o.order_id = c.id",
        retired=QUERY,
    )
    floor.desk("retired").do("retire")
    floor.define(RENAMED)
    assert floor.codes() == {"sums": ["unknown_column"], "filters": ["unknown_column"]}
    assert not floor.drift("retired")
    [finding] = floor.drift("sums")
    assert (finding.severity, finding.line) == ("error", 2) and '"amount"' in finding.message
    floor.define(SHOP)
    assert floor.codes() == {}


def test_drift_stands_beside_outside_edits_changes_no_report_and_ends_with_an_overwrite(floor, shop):
    floor.publish(sums=LOAD)
    desk = floor.desk("sums")
    artifact = desk.state().artifact
    before = shop.admin.artifacts.revision(artifact)
    desk.alter(embedded_jobs, {"name": desk.job}, fingerprint="other")
    shop.rows("ALTER TABLE orders RENAME COLUMN amount TO total_due")
    shop.admin.sources.refresh(shop.name)
    assert [each.code for each in shop.admin.jobs.read_back(desk.job).drift] == ["edited_outside", "unknown_column"]
    assert shop.admin.artifacts.revision(artifact) == before
    desk.do("overwrite", revision=desk.revise(artifact, LOAD.replace("amount", "total_due")))
    assert floor.codes() == {}


@pytest.mark.parametrize(
    ("sql", "old", "new", "expected"),
    [
        (QUERY, "amount INTEGER", "amount TEXT", ["type_changed"]),
        (QUERY, "amount INTEGER", "amount int", None),
        ("SELECT day FROM orders", "amount INTEGER", "amount TEXT", None),
        ("SELECT * FROM customers", "city TEXT", "city TEXT, tier TEXT", ["columns_changed"]),
        ("SELECT name FROM (SELECT * FROM customers) c", "city TEXT", "city TEXT, tier TEXT", None),
        ("SELECT name FROM customers, items", "sku TEXT", "sku TEXT, name TEXT", ["ambiguous_column"]),
        ("SELECT sku FROM orders NATURAL JOIN items", "sku TEXT", "sku TEXT, day DATE", ["rows_changed"]),
        (LOAD, "total INTEGER", "total INTEGER, tax INTEGER", ["unwritten_columns"]),
        (LOAD, "total INTEGER", "total INTEGER NOT NULL", ["column_required"]),
        (LOAD, "day DATE PRIMARY KEY", "day DATE", ["key_lost"]),
        (JOINED, "customer_id INTEGER PRIMARY KEY", "customer_id INTEGER", ["key_lost"]),
        (JOINED, "PRIMARY KEY, name TEXT NOT NULL, city TEXT", ", name TEXT, UNIQUE (customer_id, name)", ["fan_out"]),
        (
            "INSERT INTO customers SELECT order_id, sku, 'x' FROM items",
            "name TEXT NOT NULL, city TEXT",
            "city TEXT, name TEXT NOT NULL",
            ["columns_shifted"],
        ),
        ("SELECT salary FROM salaries", "TABLE salaries", "TABLE wages", ["unknown_table"]),
    ],
)
def test_a_change_is_told_where_it_can_alter_results(floor, sql, old, new, expected):
    floor.publish(job=sql)
    floor.define(SHOP.replace(old, new), replace=True)
    assert floor.codes().get("job") == expected


def test_taking_back_a_declared_key_is_a_change(floor, shop):
    shop.admin.sources.declare_keys(shop.name, "items", [], [["order_id"]])
    floor.publish(job="SELECT SUM(o.amount) AS total FROM orders o JOIN items i ON i.order_id = o.order_id")
    shop.admin.sources.declare_keys(shop.name, "items", [], [])
    assert floor.codes() == {"job": ["fan_out"]}


def test_a_change_behind_views_is_told_without_naming_the_table(floor, shop):
    outer = "CREATE VIEW days AS SELECT day, SUM(amount) AS total FROM paid GROUP BY day;"
    floor.define(SHOP + VIEW + outer)
    floor.publish(job="SELECT day, total FROM days", other="SELECT day FROM days")
    viewer = shop.user("viewer", tables=["days"], write=[])

    floor.define(SHOP.replace("amount INTEGER", "amount TEXT"))
    assert "job" in floor.codes() and "orders" not in str(floor.drift("job", viewer))
    floor.define(RENAMED)
    assert floor.codes() == {"job": ["view_broken"], "other": ["view_broken"]}
    assert not any(name in str(floor.drift("job", viewer)) for name in ("orders", "paid"))
    followed = "CREATE VIEW paid AS SELECT order_id, day, total_due AS amount FROM orders WHERE total_due > 0;"
    floor.define(RENAMED + followed)
    assert floor.codes() == {}
    floor.define(RENAMED + followed.replace("> 0", "> 9"))
    assert floor.codes() == {"job": ["view_changed"], "other": ["view_changed"]}


def test_a_rename_passes_through_a_views_star(floor):
    floor.define(SHOP + "CREATE VIEW everything AS SELECT * FROM orders;")
    floor.publish(sums="SELECT SUM(amount) AS total FROM everything", days="SELECT day FROM everything")
    floor.define(RENAMED)
    assert floor.codes() == {"sums": ["unknown_column"]}


def test_a_new_namesake_in_another_schema_breaks_a_bare_name(floor):
    floor.define("CREATE TABLE sales.leads (id INTEGER);")
    floor.publish(bare="SELECT id FROM leads", qualified="SELECT id FROM sales.leads")
    floor.define("CREATE TABLE hr.leads (id INTEGER);")
    assert floor.codes() == {"bare": ["unknown_table"]}
    assert "hr" not in floor.drift("bare")[0].message


def test_either_side_of_a_sync_can_drift(floor, shop):
    mart = Mart(shop)
    mart.create(mart.sync)
    mart.define(MART.replace("revenue", "income"))
    assert [(each.code, '"revenue"' in each.message) for each in mart.state().drift] == [("unknown_column", True)]
    mart.define(MART)
    assert not mart.state().drift
    floor.define(RENAMED)
    assert [(each.code, '"amount"' in each.message) for each in mart.state().drift] == [("unknown_column", True)]


def test_an_author_who_lost_the_grant_learns_nothing_of_the_new_definition(floor, shop):
    desk = floor.desk("sums")
    desk.author = shop.author
    desk.create()
    desk.revoke(shop.author)
    floor.define(SHOP.replace("amount", "amounts"))
    assert "amounts" in str(floor.drift("sums"))
    assert floor.drift("sums", shop.author) and "amount" not in str(floor.drift("sums", shop.author))


def test_drift_is_notified_once_and_many_jobs_share_a_notice(floor, told, monkeypatch):
    floor.publish(sums=LOAD, query=QUERY, names="SELECT name FROM customers")
    floor.define(SHOP.replace(" name ", " title "))
    floor.define(COPY)
    assert [notice.data["job"] for notice in told()] == [floor.name("names")]
    monkeypatch.setattr(rechecks, "MOST_NOTICES", 1)
    floor.define(RENAMED)
    assert [notice.data.get("jobs") for notice in told()] == [f"{floor.name('query')},{floor.name('sums')}", None]
    assert "orders" not in str(told())


def test_a_worker_finds_the_drift_of_an_import_that_ended_at_its_commit(floor, shop, told):
    floor.publish(sums=LOAD)
    with shop.service.platform.store.write() as db:
        trust(db, shop.name, "admin", [NewDefinition(table, "dump") for table in read_ddl(RENAMED, "sqlite").tables])
    assert eventually(floor.codes) == {"sums": ["unknown_column"]}
    assert len(told()) == 1


def test_a_start_hides_no_changed_type_and_an_overwrite_accepts_it(floor):
    floor.publish(sums=LOAD)
    desk = floor.desk("sums")
    desk.do("overwrite", cron="0 3 1 1 *")
    floor.define(SHOP.replace("amount INTEGER", "amount REAL"))
    desk.do("start")
    assert floor.codes() == {"sums": ["type_changed"]}
    desk.do("overwrite")
    desk.platform.services[Rechecks].recheck_due_jobs()
    assert floor.codes() == {}


def test_a_load_of_a_proposed_table_drifts_only_if_that_is_trusted_differently(floor, shop):
    shop.admin.artifacts.create(shop.name, "ddl", COPY)
    floor.publish(copies="DELETE FROM new_copy; INSERT INTO new_copy (id, amount) SELECT order_id, amount FROM orders")
    floor.define(SHOP.replace("amount INTEGER", "amount INTEGER, note TEXT"))
    assert floor.codes() == {}
    floor.define(COPY)
    assert floor.codes() == {}
    floor.define(COPY.replace("amount", "total"))
    assert floor.codes() == {"copies": ["unknown_column"]}


def test_a_job_that_would_fill_the_wrong_columns_does_not_run(floor, shop):
    floor.define("CREATE TABLE spare (a INTEGER, b INTEGER); CREATE TABLE copy (a INTEGER, b INTEGER)")
    floor.publish(copy="DELETE FROM copy; INSERT INTO copy (a, b) SELECT * FROM spare")
    job = floor.desk("copy")
    job.do("overwrite", cron="0 0 * * *", confirm=["logic", "engine"])
    job.do("start")
    floor.define("CREATE TABLE spare (b INTEGER, a INTEGER)")
    job.alter(embedded_jobs, {"name": job.job}, next_tick=now())
    job.platform.services[Ticker].tick(job.job)
    run = eventually(lambda: [run for run in job.state().runs if run.ended_at])[0]
    job.do("retire")
    assert (run.status, run.tries, "fill a column from another one" in run.error) == ("failed", 0, True)
