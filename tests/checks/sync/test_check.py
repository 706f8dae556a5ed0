from pathlib import Path

import pytest

from counterfoil.checks.changes import compare
from counterfoil.checks.check import Options, check
from counterfoil.checks.examples.model import read_examples
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from tests.titled import titled_cases

SHOP = """
CREATE TABLE customers (customer_id INT PRIMARY KEY, joined DATE NOT NULL);
CREATE TABLE orders (
  order_id BIGINT PRIMARY KEY, customer_id INT NOT NULL, amount DECIMAL(12,4), pay_day DATE NOT NULL, refund_day DATE,
  note VARCHAR(200), buyer VARCHAR(40), created_at DATETIME(3) NOT NULL, paid_at TIMESTAMP NULL
);
CREATE TABLE items (order_id BIGINT, line INT, PRIMARY KEY (order_id, line));
CREATE TABLE log (id INT NOT NULL);
"""
WAREHOUSE = """
CREATE TABLE public.orders (
  order_id bigint PRIMARY KEY, amount numeric(14,4), pay_day date NOT NULL, note text,
  loaded timestamptz DEFAULT now(), doubled numeric GENERATED ALWAYS AS (amount * 2) STORED
);
CREATE TABLE narrow (n integer, d numeric(10,2), s character varying(5), t timestamp(0) without time zone);
CREATE TABLE events (happened timestamp with time zone);
CREATE TABLE snapshots (customer_id int, dt text, PRIMARY KEY (customer_id, dt));
CREATE TABLE parents (id int PRIMARY KEY);
CREATE TABLE children (id int REFERENCES parents ON DELETE CASCADE);
"""
CATALOG = Catalog.of("mysql", read_ddl(SHOP, "mysql").tables)
TARGET = Catalog.of("postgres", read_ddl(WAREHOUSE, "postgres").tables)
OPTIONS = Options(static=True, targets=lambda _: TARGET)
SYNC = """/* sync
into: dw::orders
mode: upsert
key: order_id
columns:
  note: buyer
*/
SELECT order_id, amount, pay_day, buyer FROM orders
"""


@pytest.mark.parametrize(("sql", "case"), list(titled_cases(Path(__file__).with_name("syncs.sql"))))
def test_a_sync_is_checked_against_both_sides(sql, case):
    report = check(sql, CATALOG, OPTIONS).report
    assert ", ".join(f"{finding.severity} {finding.code}" for finding in report.findings) == case.get("found", "")
    assert case.get("says", "") in " ".join(f"line {each.line}: {each.message}" for each in report.findings)
    assert report.failed == ("error" in case.get("found", ""))
    if "found" not in case:
        assert report.levels["structure"].status == "passed"
        assert report.levels["logic"].status == ("unchecked" if "unchecked" in case else "passed")
        assert case.get("unchecked", "") in report.levels["logic"].reason


def test_the_plan_follows_each_column_into_the_other_source():
    checked = check(SYNC, CATALOG, OPTIONS)
    assert (checked.kind, checked.footprint.reads, checked.footprint.writes) == (
        "sync",
        {"orders"},
        {"dw::public.orders"},
    )
    note = checked.plan.columns[-1]
    assert (note.name, note.sources, note.target) == ("note", ("orders.buyer",), "dw::public.orders")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SYNC,
        SYNC.replace("\n", "\r\n"),
        SYNC.replace("\n", "\r"),
        SYNC.replace("\n", "\n    "),
        SYNC.replace("  note", "\tnote"),
        SYNC.replace(": ", ":\xa0"),
        "\n-- 订单同步\n" + SYNC.replace("sync", "SYNC"),
        "/* Owner: payments */\n" + SYNC,
    ],
)
def test_a_header_means_the_same_however_it_was_saved(saved):
    assert check(saved, CATALOG, OPTIONS).plan == check(SYNC, CATALOG, OPTIONS).plan


def test_a_comment_that_only_starts_with_sync_is_a_comment():
    assert check("/* sync the orders\n   into the mart */ SELECT 1", CATALOG, OPTIONS).kind == "query"


def test_a_target_whose_definition_is_not_given_never_passes():
    assert check(SYNC, CATALOG, Options(static=True)).report.levels["structure"].status == "unchecked"


def test_a_change_to_the_header_alone_is_a_change():
    (change,) = compare(SYNC, SYNC.replace("dw::orders", "dw::other"), CATALOG, Options(static=True)).plan
    assert change.part == "target" and "dw::other" in change.new


def test_examples_test_the_querys_rows():
    case = "- {name: one, given: {orders: [{order_id: 1, buyer: a}]}, expect: [{order_id: 1, buyer: %s}]}"
    for buyer, status in ("a", "passed"), ("b", "failed"):
        options = Options(targets=OPTIONS.targets, examples=read_examples(case % buyer, "yaml"))
        assert check(SYNC, CATALOG, options).report.levels["examples"].status == status
