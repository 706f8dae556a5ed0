import json

import pytest
from typer.testing import CliRunner

from counterfoil.errors import Invalid, NotFound
from counterfoil.interfaces.cli import drift
from counterfoil.interfaces.cli.main import app
from tests.platform.syncing.test_syncs import Mart
from tests.service import LOAD, SHOP

LAYERS = """
CREATE TABLE new_best (day DATE, total INTEGER);
CREATE VIEW paid AS SELECT order_id, day FROM orders WHERE amount > 0;
CREATE VIEW everything AS SELECT * FROM orders;
"""


def effects(floor, column, user=None):
    found = (user or floor.shop.admin).drift.impact(floor.shop.name, column)
    return {item.name.removeprefix(floor.name("")): (item.breaks, item.distance, item.affects) for item in found.items}


def test_a_column_is_followed_through_jobs_and_views(floor):
    floor.define(SHOP + LAYERS)
    floor.publish(
        sums=LOAD,
        best="INSERT INTO new_best (day, total) SELECT day, 1 FROM daily ORDER BY total DESC LIMIT 1",
        counts="SELECT COUNT(*) AS n FROM new_best",
        days="SELECT day FROM daily",
        of_paid="SELECT day FROM paid",
        of_star="SELECT amount FROM everything",
        beside="SELECT day FROM everything",
        cycle="UPDATE daily SET total = (SELECT MAX(total) FROM new_best)",
    )
    assert effects(floor, "orders.amount") == {
        "sums": (True, 1, ["daily.total"]),
        "paid": (True, 1, ["paid.*"]),
        "everything": (False, 1, ["everything.amount"]),
        "best": (False, 2, ["new_best.*"]),
        "of_paid": (True, 2, []),
        "of_star": (True, 2, []),
        "counts": (False, 3, []),
        "cycle": (False, 3, ["daily.total"]),
    }


def test_a_column_counts_wherever_it_is_used(floor, shop):
    floor.publish(
        join="SELECT name FROM customers JOIN orders USING (customer_id)",
        filter="SELECT name FROM customers c WHERE c.customer_id IN (SELECT o.customer_id FROM orders o)",
        group="SELECT COUNT(*) AS n FROM orders GROUP BY customer_id",
        value="CREATE TEMP TABLE t AS SELECT * FROM orders; INSERT INTO daily SELECT day, customer_id FROM t",
        written="UPDATE orders SET customer_id = 1",
        unrelated="SELECT customer_id FROM customers",
    )
    found = shop.admin.drift.impact(shop.name, "ORDERS.Customer_Id").items
    assert {item.name: item.roles for item in found if item.breaks} == {
        floor.name(role): [role] for role in ("join", "filter", "group", "value", "written")
    }
    assert len(found) == 5


def test_impact_crosses_a_sync_and_only_counts_what_is_not_granted(floor, shop):
    mart = Mart(shop)
    mart.create(mart.sync)
    report = shop.admin.artifacts.create(mart.name, "report", "SELECT SUM(revenue) AS total FROM sales")
    floor.desk("report").do("create", artifact=report.artifact)
    assert effects(floor, "orders.amount") == {
        mart.job: (True, 1, [f"{mart.name}::sales.revenue"]),
        "report": (False, 2, []),
    }
    assert {item.name for item in shop.admin.drift.impact(mart.name, "sales.revenue").items if item.breaks} == {
        mart.job,
        floor.name("report"),
    }
    partial = shop.user("viewer").drift.impact(shop.name, "orders.amount")
    assert (partial.items, partial.hidden_jobs) == ([], 2)


def test_a_wrong_name_is_refused_with_its_cause(shop):
    with pytest.raises(NotFound, match='did you mean "amount"'):
        shop.author.drift.impact(shop.name, "orders.amout")
    with pytest.raises(NotFound, match="has no table"):
        shop.author.drift.impact(shop.name, "salaries.salary")
    with pytest.raises(Invalid, match=r"TABLE\.COLUMN"):
        shop.author.drift.impact(shop.name, "orders")


def test_the_commands_show_impact_and_drift(floor, shop, monkeypatch):
    monkeypatch.setattr(drift, "client", lambda: shop.author)
    floor.publish(sums=LOAD)
    shown = CliRunner().invoke(app, ["source", "impact", shop.name, "orders.amount"]).output
    assert "daily.total" in shown and "Jobs that break if orders.amount is renamed: 1." in shown
    floor.define(SHOP.replace("amount", "total_due"))
    assert "unknown_column" in CliRunner().invoke(app, ["job", "drifted"]).output
    listed = json.loads(CliRunner().invoke(app, ["job", "drifted", "--format", "json"]).output)
    assert [job["name"] for job in listed] == [floor.name("sums")]
