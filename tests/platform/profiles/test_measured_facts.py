"""What each engine measures is held to what plain Python counts in the same rows."""

import random
from collections import Counter
from datetime import date, timedelta
from functools import partial

import pytest

from counterfoil.checks.profiles.measure import Limits, measure
from counterfoil.checks.profiles.wording import describe_profile
from counterfoil.errors import Conflict, Forbidden

DAYS = [date(2024, 1, 1) + timedelta(days=n) for n in range(40)]
ORDERS = """order_id INTEGER, buyer_shop_id INTEGER, state VARCHAR(10), amount DECIMAL(12,2), ref VARCHAR(20),
    note VARCHAR(20), paid_ts BIGINT, dt VARCHAR(8)"""


def orders():
    """On the 21st day, amounts turn into cents, a state is renamed, and notes end. Some orders change a day later."""
    chance, rows = random.Random(7), []
    for number in range(1, 401):
        day = (number - 1) // 10
        is_late = day >= 20
        state = chance.choice(["done" if is_late else "paid", "open", "Open"])
        amount = chance.randint(10, 90) * (100 if is_late else 1)
        ref = f"old/{number}" if number % 100 == 0 else f"R-{number:05}"
        note, paid = None if is_late else f"n{number}", 1_704_067_200_000 + number * 8_640_000
        rows.append((number, chance.randint(1, 12), state, amount, ref, note, paid, f"{DAYS[day]:%Y%m%d}"))
    changed = [(*row[:2], "void", *row[3:7], f"{DAYS[(row[0] - 1) // 10 + 1]:%Y%m%d}") for row in rows[4:390:20]]
    return rows + changed


def test_a_profile_agrees_with_the_rows(warehouse):
    rows = orders()
    warehouse.fill("orders", ORDERS, rows)
    warehouse.fill("shops", "id INTEGER, dt DATE", [(shop, day) for shop in range(1, 11) for day in DAYS[:9]])
    warehouse.fill("codes", "code VARCHAR(5), label VARCHAR(9)", [("a", "已付"), ("b", None), ("b", None)])
    warehouse.fill("unused", "id INTEGER", [])
    warehouse.refresh()

    profile = warehouse.profile("orders")

    columns, values = {each.name: each for each in profile.columns}, profile.values.columns
    cells = dict(zip(columns, zip(*rows, strict=True), strict=True))
    assert (profile.rows, profile.repeated_rows, profile.unmeasured) == (len(rows), 0, ())
    for name, column in columns.items():
        assert column.distinct == len(set(cells[name]) - {None}), name
        assert column.null_share == pytest.approx(cells[name].count(None) / len(rows)), name
    assert {each.value: each.rows for each in values["state"].categories} == Counter(cells["state"])
    assert {
        each.value: (each.since, each.until) for each in values["state"].categories if each.since or each.until
    } == {
        "paid": (None, DAYS[19]),
        "done": (DAYS[20], None),
    }
    assert tuple(map(float, values["amount"].range)) == (min(cells["amount"]), max(cells["amount"]))
    assert (columns["amount"].shift, values["amount"].changed_on) == (100, DAYS[20])
    assert (columns["note"].filled_only, values["note"].changed_on) == ("earlier", DAYS[19])
    assert (columns["paid_ts"].time_format, columns["dt"].time_format) == ("epoch milliseconds", "YYYYMMDD")
    shapes = [(each.pattern, each.rows, each.prefix) for each in values["ref"].examples]
    assert shapes == [("A-99999", len(rows) - 4, "R-"), ("a/999", 4, "old/")]
    assert profile.key == ("order_id", "dt")
    assert (profile.versions.column, profile.versions.differing) == ("order_id", ("state", "dt"))
    assert (profile.versions.repeated_share, profile.versions.most_rows) == ((len(rows) - 400) / 400, 2)
    assert (profile.partitions.column, profile.partitions.count, profile.partitions.kind) == ("dt", 40, "increments")
    [join] = profile.joins
    assert (join.columns, join.references, join.most_matches) == (("buyer_shop_id",), ("id",), 9)
    assert join.matched_share == sum(shop <= 10 for shop in cells["buyer_shop_id"]) / len(rows)

    assert warehouse.profile("shops").partitions.kind == "snapshots"
    codes = warehouse.profile("codes")
    assert (codes.key, codes.repeated_rows) == ((), 1)
    assert Counter(codes.values.rows) == {("a", "已付"): 1, ("b", None): 2}
    assert describe_profile(warehouse.profile("unused")).endswith(": 0 rows.")


def test_a_join_to_an_empty_table_is_left_out(warehouse):
    warehouse.fill("orders", ORDERS, orders())
    warehouse.fill("shops", "id INTEGER", [])
    warehouse.refresh()
    assert warehouse.profile("orders").joins == ()


def test_a_sample_spans_the_history_and_keeps_a_keys_versions_together(warehouse):
    rows = orders()
    warehouse.fill("orders", ORDERS, rows)
    warehouse.refresh()
    platform, admin = warehouse.shop.service.platform, warehouse.shop.admin
    read = partial(platform.queries.measure, platform.authenticator.authenticate(admin.token), warehouse.name)
    table, dialect = admin.sources.table(warehouse.name, "orders").definition, admin.sources.get(warehouse.name).dialect

    profile = measure(table, dialect, read, limits=Limits(rows=150))

    sampled = [row for row in rows if row[0] % 3 == 0]
    assert (profile.rows, profile.sample.rows, profile.sample.column) == (len(rows), len(sampled), "order_id")
    assert {each.value: each.rows for each in profile.values.columns["state"].categories} == Counter(
        row[2] for row in sampled
    )
    assert profile.key == ("order_id", "dt")
    assert "other values may exist" in describe_profile(profile)


def test_odd_names_and_types_are_measured(warehouse):
    quote = "`" if warehouse.engine in ("mariadb", "mysql") else '"'
    binary = "BYTEA" if warehouse.engine == "postgres" else "BLOB"
    names = ["order", "it's 50%", "城市", "place", "cell", "c0"]
    types = ["INTEGER", "TEXT", "JSON", binary, "DOUBLE PRECISION", "TIME"]
    columns = ", ".join(f"{quote}{name}{quote} {type_}" for name, type_ in zip(names, types, strict=True))
    rows = [(n // 2, "x" * 300 * n, f'{{"n": {n % 2}}}', f"b{n % 3}", n - 1.5, f"0{n}:00:00") for n in range(5)]
    warehouse.fill("odd", columns, rows)
    warehouse.refresh()

    profile = warehouse.profile("odd")

    assert [(each.name, each.distinct) for each in profile.columns] == list(zip(names, [3, 2, 2, 3, 5, 5], strict=True))
    assert (profile.unmeasured, profile.repeated_rows) == ((), 0)


def test_an_observed_key_is_declared_only_if_todays_rows_bear_it_out(warehouse):
    warehouse.fill("visits", "visit_id INTEGER, page VARCHAR(9)", [(1, "a"), (2, "a"), (3, "b")])
    warehouse.refresh()
    author, filtered = warehouse.reader(write=["*"]), warehouse.reader(write=["*"], rows={"visits": "page = 'a'"})
    declare = partial(author.sources.declare_observed_key, warehouse.name, "visits")
    assert warehouse.profile("visits", author).key == ("visit_id",)
    for refused in filtered, warehouse.reader(), warehouse.shop.service.user("author", name=author.name, agent=True):
        with pytest.raises(Forbidden):
            refused.sources.declare_observed_key(warehouse.name, "visits")

    warehouse.run("INSERT INTO visits VALUES (3, 'c')")
    with pytest.raises(Conflict, match="repeats or is NULL in today's rows"):
        declare()
    warehouse.run("DELETE FROM visits WHERE page = 'c'")
    assert declare().definition.primary_key == ("visit_id",)

    warehouse.run("INSERT INTO visits VALUES (3, 'c')")
    assert warehouse.profile("visits", refresh=True).broken_keys == (("visit_id",),)
