import pytest

from counterfoil.sql.plan import Join, Output
from counterfoil.sql.planner import derive_plan
from tests.sql.logic.warehouse import bound_case


def plan_of(sql, *options):
    return derive_plan(bound_case(sql, *options))


def test_a_load_is_traced_through_its_temporary_tables():
    plan = plan_of(
        """
        CREATE TEMP TABLE back AS SELECT order_id, SUM(amount) AS amount FROM refunds GROUP BY 1;
        INSERT INTO daily (pay_day, tier, net)
        SELECT o.placed_on, 'all', SUM(o.total - b.amount) FROM orders o LEFT JOIN back b ON b.order_id = o.order_id
        WHERE o.currency = 'EUR' GROUP BY 1 HAVING COUNT(*) > 1
        """
    )
    assert (plan.inputs, plan.targets, plan.grain) == (("orders", "refunds"), ("daily",), ("pay_day",))
    assert plan.joins == (Join("orders", "back", "left", "b.order_id = o.order_id", "one_to_one"),)
    assert plan.filters == ("o.currency = 'EUR'", "COUNT(*) > 1")
    assert plan.columns[2] == Output("net", "SUM(o.total - b.amount)", ("orders.total", "refunds.amount"), "daily")


@pytest.mark.parametrize(
    ("joined", "cardinality"),
    [
        ("orders JOIN receipts USING (order_id)", "one_to_one"),
        ("orders JOIN accounts USING (account_id)", "many_to_one"),
        ("orders LEFT JOIN lines USING (order_id)", "one_to_many"),
        ("payments FULL JOIN lines USING (order_id)", "many_to_many"),
        ("orders JOIN shipments USING (order_id)", "unknown"),
    ],
)
def test_a_join_has_the_cardinality_that_keys_allow(joined, cardinality):
    assert [join.cardinality for join in plan_of(f"SELECT 1 FROM {joined}").joins] == [cardinality]


def test_conditions_in_where_that_link_commas_are_joins_and_not_filters():
    plan = plan_of(
        "SELECT 1 FROM lines l, orders o, goods g "
        "WHERE o.order_id = l.order_id AND g.goods_id = l.goods_id AND price > 5"
    )
    assert [(join.left, join.right, join.kind) for join in plan.joins] == [
        ("lines", "orders", "inner"),
        ("lines", "goods", "inner"),
    ]
    assert plan.filters == ("price > 5",)


@pytest.mark.parametrize(
    ("sql", "grain"),
    [
        ("SELECT COUNT(*) FROM orders", ()),
        ("SELECT total FROM orders", None),
        ("SELECT email FROM accounts", None),
        ("SELECT total, order_id, line_no FROM orders JOIN lines USING (order_id)", ("order_id", "line_no")),
        (
            "SELECT region, account_id, COUNT(*) FROM accounts JOIN orders USING (account_id) GROUP BY 1, 2",
            ("account_id",),
        ),
        (
            "SELECT order_id FROM orders a FULL JOIN orders b USING (order_id) FULL JOIN orders c USING (order_id)",
            ("order_id",),
        ),
        ("SELECT order_id FROM receipts a FULL JOIN receipts b USING (order_id)", None),
        ("SELECT DISTINCT currency, placed_on FROM orders", ("currency", "placed_on")),
    ],
)
def test_the_grain_is_the_fewest_outputs_that_identify_a_row(sql, grain):
    assert plan_of(sql).grain == grain


def test_lineage_passes_through_stars_unions_and_subqueries():
    plan = plan_of(
        """
        WITH moves (id, value) AS (
          SELECT order_id, amount FROM payments UNION ALL SELECT order_id, -amount FROM refunds
        )
        SELECT m.*, (SELECT total FROM orders WHERE order_id = m.id) AS total FROM moves m
        """
    )
    assert {column.name: column.sources for column in plan.columns} == {
        "id": ("payments.order_id", "refunds.order_id"),
        "value": ("payments.amount", "refunds.amount"),
        "total": ("orders.total",),
    }


def test_an_update_lists_the_columns_that_it_sets():
    plan = plan_of("UPDATE orders o SET total = r.tax FROM receipts r WHERE r.order_id = o.order_id", "postgres")
    assert (plan.inputs, plan.targets) == (("receipts",), ("orders",))
    assert plan.columns == (Output("total", "r.tax", ("receipts.tax",), "orders"),)
