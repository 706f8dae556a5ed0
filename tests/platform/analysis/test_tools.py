"""The tools as another agent calls them, on rows from a real warehouse."""

import pytest

from counterfoil.errors import NotFound
from counterfoil.platform.results.reading import visible_result
from counterfoil.platform.results.tables import results
from tests.sandbox import needs_sandbox
from tests.service import configure

SALES = """
WITH RECURSIVE days(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM days WHERE n < 59)
SELECT date('2024-04-01', n || ' days') AS day, 1 + n / 30 AS half, city || order_id AS shop,
       amount * 1000 + 777 + n % 7 - (n >= 30 AND order_id = 2) * 9000 AS sales, n % 5 AS visits
FROM days, orders JOIN customers USING (customer_id)
"""
CALLS = {
    "profile_result": ({}, "profiled"),
    "check_quality": ({"key": ["day", "shop"]}, "no problems found"),
    "group_result": ({"by": ["shop"], "measures": [{"function": "max", "column": "sales"}]}, "grouped"),
    "find_trend": ({"time": "day", "value": "sales"}, "step down"),
    "correlate": ({"columns": ["sales", "visits"]}, "within noise"),
    "test_hypothesis": ({"test": "means", "value": "sales", "group": "half", "groups": [1, 2]}, "significant"),
    "explain_change": (
        {"period": "half", "before": 1, "after": 2, "value": "sales", "counts": False, "dimensions": ["shop"]},
        "fell beyond noise; best explained by shop",
    ),
}


def calling(shop, **settings):
    source = {"dialect": "sqlite", "url": f"sqlite:///{shop.warehouse}", **settings}
    configure(shop.service.platform.home, "sources", shop.name, source)

    def call(tool, **arguments):
        return shop.author.tools.call(tool, {"source": shop.name, **arguments})

    queried = call("run_query", name="sales", sql=SALES)
    assert not queried.failed, queried.text
    return call


def stored(shop, name, reader=None):
    platform = shop.service.platform
    actor = platform.authenticator.authenticate((reader or shop.author).token)
    with platform.store.read() as db:
        row = db.execute(results.select().filter_by(source=shop.name, name=name)).first()
        return row and visible_result(db, actor, row.id)


def test_each_tool_gives_a_status_and_a_stored_result_and_shows_no_withheld_value(shop):
    call = calling(shop)

    for tool, (arguments, status) in CALLS.items():
        reply, result = call(tool, result="sales", name=tool, **arguments), stored(shop, tool)

        assert reply.text.startswith(f"Status: {status}."), reply.text
        assert result.id in reply.text
        assert (result.origin.tool, result.origin.inputs) == (tool, (stored(shop, "sales").id,))
        assert not any(value in reply.text for value in ("north", "2024", "20783"))
    assert ("north2", 20783) in stored(shop, "group_result").rows.rows
    with pytest.raises(NotFound):
        stored(shop, "explain_change", shop.user(tables=["orders"]))


def test_a_truncated_result_is_analysed_by_nothing(shop):
    call = calling(shop, query_rows=100)

    replies = [call(tool, result="sales", name="out", **arguments) for tool, (arguments, _) in CALLS.items()]
    replies.append(call("run_python", inputs=["sales"], name="out", code="result = sales"))

    assert all(reply.failed and "cut off at the row limit" in reply.text for reply in replies)
    assert stored(shop, "out") is None


@needs_sandbox
def test_python_gets_only_the_named_results_and_its_result_keeps_its_code(shop):
    call = calling(shop, rows_to_models=True)
    call("run_query", name="other", sql="SELECT * FROM customers")
    code = "print(list(inputs), 'other' in dir())\nresult = sales.groupby('shop').sales.max()"

    reply = call("run_python", inputs=["sales"], name="peaks", code=code)

    assert "['sales'] False" in reply.text
    assert '["north2", 20783]' in reply.text
    assert stored(shop, "peaks").origin.arguments["code"] == code


@needs_sandbox
@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("print(sales); result = sales[['shop']]", "printed is withheld"),
        ("print(sales)\nint(sales.shop[0])", "ValueError at line 2"),
        ("result = sales.pivot(index='day', columns='shop', values='sales')", "seems to come from the data"),
    ],
)
def test_withheld_rows_reach_a_model_by_no_print_error_or_column_name(shop, code, said):
    reply = calling(shop)("run_python", inputs=["sales"], name="out", code=code)

    assert said in reply.text
    assert "north" not in reply.text
