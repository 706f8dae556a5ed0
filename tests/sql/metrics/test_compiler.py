import sqlite3
from contextlib import closing
from dataclasses import replace
from typing import get_args

import pytest

from counterfoil.checks.check import Options, check
from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import DIALECTS
from counterfoil.sql.metrics.compiler import compile_metrics
from counterfoil.sql.metrics.model import Definition, Filter, Grain, Registry, Selection
from counterfoil.sql.metrics.verifying import verify
from counterfoil.sql.tables import Column, ForeignKey, Table
from tests.sql.metrics.store import DDL, DEFINITIONS, REGISTRY, catalog_in

CATALOG = catalog_in("postgres")


def compiled(*metrics, **options):
    return compile_metrics(Selection(metrics, **options), REGISTRY, CATALOG).sql


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialects_sql_passes_the_checks_at_every_grain(dialect):
    catalog = catalog_in(dialect)
    filters = Filter("time", "<=", ("2024-03-31",)), Filter("city", "!=", ("it's",))
    for grain in get_args(Grain):
        selection = Selection(("revenue",), ("time",), grain=grain)
        if grain == "day":
            selection = Selection(("kept", "refund_rate", "order_count"), ("time", "home"), filters, grain)
        sql = compile_metrics(selection, REGISTRY, catalog).sql
        report = check(sql, catalog, Options(static=True, metrics=REGISTRY)).report

        assert {report.levels[level].status for level in ("content", "structure", "logic")} == {"passed"}, (report, sql)


def test_one_table_needs_no_cte_and_a_filter_needs_its_match():
    assert compiled("net sales", by=("City",), filters=(Filter("destination", "=", ("north",)),)) == (
        "SELECT\n  customers.city AS city,\n  SUM(orders.amount) AS revenue\nFROM orders\n"
        "LEFT JOIN customers ON customers.customer_id = orders.customer_id\n"
        "JOIN regions ON regions.region_id = orders.ship_region\n"
        "WHERE orders.status = 'paid'\n  AND regions.label = 'north'\nGROUP BY customers.city\nORDER BY city\n"
    )


def test_an_ambiguous_path_is_refused_with_choices_that_each_work():
    with pytest.raises(Invalid, match=r"\[orders.ship_region\] or \[orders.customer_id, customers.region_id\]"):
        compiled("revenue", by=("region",))

    assert "customers" not in compiled("revenue", by=("region",), via=("orders.ship_region",))
    assert "ship_region" not in compiled("revenue", by=("region",), via=("orders.customer_id", "customers.region_id"))


def test_one_table_in_two_roles_is_joined_twice():
    sql = compiled("revenue", by=("destination", "home"))

    assert "LEFT JOIN regions AS regions_2 ON regions_2.region_id = customers.region_id" in sql


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": ("sku",)}, "revenue cannot be split or filtered by sku"),
        ({"by": ("cty",)}, 'did you mean "city"'),
        ({"by": ("units",)}, "that is a metric"),
        ({"by": ("city", "CITY")}, "asked for twice"),
        ({"by": ("city",), "grain": "month"}, "needs a date or timestamp"),
        ({"via": ("orders.nothing",)}, "no foreign key or join"),
        ({"filters": (Filter("size", "=", ("1 OR TRUE",)),)}, "is not a number"),
        ({"filters": (Filter("size", "in", ()),)}, "list is empty"),
        ({"filters": (Filter("size", "<", (None,)),)}, "takes one value"),
        ({"filters": (Filter("paid_at", ">", ("03/04/2024",)),)}, "is no time"),
        ({"filters": (Filter("paid_at", ">", ("2024-03-04T10:00Z",)),)}, "without a zone"),
        ({"filters": (Filter("city", "=", ("${bizdate}",)),)}, "as a parameter"),
    ],
)
def test_a_request_with_no_one_meaning_is_refused_with_its_cause(options, cause):
    with pytest.raises(Invalid, match=cause):
        compiled("revenue", **options)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (("metric", "SUM(amout)", "orders"), 'orders has no column "amout"; did you mean "amount"'),
        (("metric", "SUM(amount)", "order"), 'did you mean "orders"'),
        (("dimension", "city", "customer"), 'did you mean "customers"'),
        (("metric", "amount", "orders"), "inside an aggregate"),
        (("metric", "SUM(amount)", ""), "give the `table`"),
        (("metric", "SUM(status)", "orders"), "(SUM|sum)"),
        (("metric", "SUM(orders.amount)", "items"), "more than once"),
        (("metric", "SUM(items.qty)", "orders"), "no declared key leads"),
        (("metric", "COUNT(*)", "orders", "regions.label = 'x'"), "in several ways"),
        (("metric", "COUNT(*)", "orders", "", "city"), "date or timestamp"),
        (("metric", "COUNT(*) FROM customers", "orders"), "one expression"),
        (("metric", "COUNT(*); SELECT 1", "orders"), "one expression"),
        (("metric", "COUNT(*)", "orders", "amount > (SELECT 1)"), "put it in a view"),
        (("metric", "COUNT(*)", "orders", "paid_at > ${bizdate}"), "no .{parameter}"),
        (("metric", "new / 2", ""), "computed from itself"),
        (("dimension", "MAX(city)", "customers"), "without an aggregate"),
        (("join", "made_on = refunds.made_on", "daily"), "no declared key of refunds"),
        (("join", "made_on > daily.made_on", "refunds"), "equate columns"),
    ],
)
def test_a_definition_that_does_not_hold_is_refused_by_name(fields, cause):
    definition = Definition(fields[0], "new", *fields[1:])

    with pytest.raises(Invalid, match=f"^the {definition.kind} new: .*{cause}"):
        verify(definition, Registry([*DEFINITIONS, definition]), CATALOG)


@pytest.mark.parametrize(
    ("expr", "table", "value"),
    [
        ("revenue - (refunded)", "", 150),
        ("-refunded + revenue", "", 150),
        ("revenue - 2 * refunded / 100", "", 150),
        ("1 + revenue / refunded", "", None),
        ("SUM(amount / 100)", "orders", 1.5),
        ("AVG(CASE WHEN amount / 100 = 1 THEN amount / 4 END)", "orders", 37.5),
        ("SUM(CAST(amount / 100 AS INTEGER))", "orders", 1),
    ],
)
def test_a_metric_loses_no_fraction_and_no_term(expr, table, value):
    registry = Registry([*DEFINITIONS, Definition("metric", "new", expr, table)])
    sql = compile_metrics(Selection(("new",)), registry, catalog_in("sqlite")).sql

    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"{DDL} INSERT INTO orders VALUES (1, 1, NULL, NULL, 'paid', 150, 0, FALSE)")
        assert db.execute(sql).fetchall() == [(value,)]


def test_an_average_keeps_its_fraction_where_the_engine_would_drop_it():
    assert "AVG(1e0 * (orders.amount))" in compile_metrics(Selection(("basket",)), REGISTRY, catalog_in("tsql")).sql


def test_no_other_path_stands_in_for_a_key_that_was_dropped():
    shipped = Definition("metric", "shipped", "COUNT(*)", "orders", "regions.label = 'x'", via=("orders.ship_region",))
    orders = CATALOG.find(["orders"])
    keys = tuple(key for key in orders.foreign_keys if key.columns != ("ship_region",))
    later = Catalog.of("postgres", (replace(it, foreign_keys=keys) if it is orders else it for it in CATALOG))

    with pytest.raises(Invalid, match="in `via` is no foreign key"):
        compile_metrics(Selection(("shipped",)), Registry([shipped]), later)


def test_a_spreadsheets_header_is_read_as_a_column_or_refused():
    catalog = Catalog.of(
        "duckdb", [Table("t", tuple(Column(name, "INT") for name in ("2024", "Unit Price", "额(元)")))]
    )

    def sql(expr):
        registry = Registry([Definition("metric", "m", expr, "t"), Definition("dimension", "d", "Unit Price", "t")])
        return compile_metrics(Selection(("m",), ("d",)), registry, catalog).sql

    assert 't."Unit Price" AS d,\n  SUM(t."2024") AS m' in sql('SUM("2024")')
    for header in "2024", "Unit Price", "额(元)":
        with pytest.raises(Invalid, match="needs quotes"):
            sql(f"SUM({header})")


def test_a_registered_join_stands_in_for_a_foreign_key():
    more = (
        Definition("join", "day", "made_on = daily.made_on", "refunds"),
        Definition("dimension", "r", "revenue", "daily"),
    )

    sql = compile_metrics(Selection(("refunded",), ("r",)), Registry([*DEFINITIONS, *more]), CATALOG).sql

    assert "LEFT JOIN daily ON daily.made_on = refunds.made_on" in sql


def test_a_schema_with_countless_paths_is_refused_without_listing_them():
    names = [f"t{number}" for number in range(25)]
    keys = tuple(ForeignKey((name,), name, ("id",)) for name in names)
    columns = tuple(Column(name, "INT") for name in ("id", *names))
    catalog = Catalog.of("sqlite", (Table(name, columns, primary_key=("id",), foreign_keys=keys) for name in names))
    registry = Registry([Definition("metric", "n", "COUNT(*)", "t0"), Definition("dimension", "d", "id", "t24")])

    with pytest.raises(Invalid, match="among others"):
        compile_metrics(Selection(("n",), ("d",)), registry, catalog)
    assert "t7" in compile_metrics(Selection(("n",), ("d",), via=("t0.t7", "t7.t24")), registry, catalog).sql
