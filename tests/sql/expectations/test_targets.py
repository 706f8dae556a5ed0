"""Which rows a script loads, and which default guards follow from that."""

import pytest

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_definitions
from counterfoil.sql.expectations.compiler import compile_script
from counterfoil.sql.script import parse_script

DDL = """
CREATE TABLE orders (id INT PRIMARY KEY, day DATE, at TIMESTAMP, store INT, region TEXT, total INT);
CREATE TABLE daily (day DATE, store INT, region TEXT, revenue INT);
CREATE TABLE keyed (day DATE, store INT, region TEXT, revenue INT, PRIMARY KEY (day, store));
CREATE TABLE parts (ds INT, revenue INT);
CREATE TABLE etl_log (day DATE, n INT);
"""
ROWS = "SELECT day, store, region, total FROM orders"
FILL = f"INSERT INTO daily {ROWS} WHERE day = ${{bizdate}}"
CLEAR = "DELETE FROM daily WHERE day = ${bizdate}"
DAY = "day = ${bizdate}"
SLICE, TABLE = ["slice_shrinks"], ["table_shrinks"]

CASES = {
    "a cleared day": (f"{CLEAR}; {FILL}", DAY, SLICE),
    "an alias": (f"DELETE FROM daily AS d WHERE d.day = '${{bizdate}}'; {FILL}", "day = '${bizdate}'", SLICE),
    "a window": (
        f"DELETE FROM daily WHERE day >= ${{bizdate}} - INTERVAL '3 days' AND region = 'eu'; {FILL}",
        "day >= ${bizdate} - INTERVAL '3 days' AND region = 'eu'",
        SLICE,
    ),
    "a function of the day": (
        f"DELETE FROM daily WHERE date_trunc('month', day) = date_trunc('month', ${{bizdate}}); {FILL}",
        "date_trunc('month', day) = date_trunc('month', ${bizdate})",
        SLICE,
    ),
    "a rebuild": (f"TRUNCATE daily; INSERT INTO daily {ROWS}", None, SLICE),
    "a rebuild by DROP": (f"DROP TABLE IF EXISTS daily; CREATE TABLE daily AS {ROWS}", None, SLICE),
    "an append": (FILL, DAY, []),
    "an append of all": (f"INSERT INTO daily {ROWS}", None, []),
    "a constant day": ("INSERT INTO daily SELECT ${bizdate}, store, region, 0 FROM orders", DAY, []),
    "through a CTE": (f"INSERT INTO daily WITH o AS ({ROWS} WHERE day = ${{bizdate}}) SELECT * FROM o", DAY, []),
    "the day of a time": (
        "INSERT INTO daily SELECT at::date, store, region, total FROM orders"
        " WHERE at >= ${bizdate} AND at < ${bizdate+1}",
        "day < ${bizdate+1} AND day >= ${bizdate}",
        [],
    ),
    "a union with an unfiltered branch": (f"{FILL} UNION ALL {ROWS}", None, []),
    "an outer join's side": (
        f"INSERT INTO daily SELECT o.* FROM parts LEFT JOIN ({ROWS} WHERE day = ${{bizdate}}) o ON TRUE",
        None,
        [],
    ),
    "a rollup": (
        "INSERT INTO daily SELECT day, 1, MIN(region), SUM(total) FROM orders WHERE day = ${bizdate}"
        " GROUP BY ROLLUP (day)",
        None,
        [],
    ),
    "an upsert": (
        f"INSERT INTO keyed {ROWS} WHERE day = ${{bizdate}} ON CONFLICT (day, store) DO UPDATE SET revenue = 1",
        DAY,
        [],
    ),
    "an upsert that may update another day": (
        f"INSERT INTO keyed {ROWS} WHERE day = ${{bizdate}} ON CONFLICT (store) DO UPDATE SET revenue = 1",
        None,
        [],
    ),
    "a merge": (
        f"MERGE INTO daily d USING ({ROWS} WHERE day = ${{bizdate}}) s ON d.day = s.day AND d.store = s.store"
        " WHEN MATCHED THEN UPDATE SET revenue = s.total"
        " WHEN NOT MATCHED THEN INSERT VALUES (s.day, s.store, s.region, s.total)",
        DAY,
        [],
    ),
    "an update": ("UPDATE daily SET revenue = revenue + 1 WHERE day = ${bizdate}", DAY, []),
    "a purge": ("DELETE FROM daily WHERE day < ${bizdate-90}", None, []),
    "a purge beside an append": (f"DELETE FROM daily WHERE day < ${{bizdate-90}}; {FILL}", DAY, []),
    "a purge by the clock": (f"DELETE FROM daily WHERE day < CURRENT_DATE - 90; {FILL}", DAY, []),
    "a purge of one old day": (f"DELETE FROM daily WHERE day = ${{bizdate-30}}; {FILL}", DAY, []),
    "a purge in the same DELETE": (f"{CLEAR} OR day < ${{bizdate-90}}; {FILL}", DAY, SLICE),
    "a purge of numbered days": (
        "DELETE FROM parts WHERE ds < '${bizdate-30:%Y%m%d}';"
        " INSERT INTO parts SELECT '${bizdate:%Y%m%d}', total FROM orders",
        "ds = '${bizdate:%Y%m%d}'",
        [],
    ),
    "only the newest day is kept": (f"DELETE FROM daily WHERE day < ${{bizdate}}; {FILL}", DAY, SLICE + TABLE),
    "a delete by key": (
        f"DELETE FROM daily WHERE store IN (SELECT store FROM orders); INSERT INTO daily {ROWS}",
        None,
        TABLE,
    ),
    "a tidying delete": (f"DELETE FROM daily WHERE region = 'test'; INSERT INTO daily {ROWS}", None, TABLE),
    "one region": (
        f"DELETE FROM daily WHERE region = 'eu'; INSERT INTO daily {ROWS} WHERE region = 'eu'",
        "region = 'eu'",
        SLICE + TABLE,
    ),
    "a log does not hide the load": (
        f"TRUNCATE daily; {FILL}; INSERT INTO etl_log SELECT ${{bizdate}}, COUNT(*) FROM daily",
        None,
        SLICE,
    ),
    "a day's scratch table": (f"TRUNCATE daily; {FILL}; INSERT INTO keyed SELECT * FROM daily", None, []),
}


@pytest.mark.parametrize(("sql", "loaded", "guards"), CASES.values(), ids=CASES)
def test_the_slice_and_the_guards_of_a_load(sql, loaded, guards):
    catalog = Catalog.of("postgres", read_definitions(DDL, "postgres").tables)
    compiled = compile_script(bind(parse_script(sql, "postgres"), catalog), (), ["key"], lambda _: True)
    target = compiled.targets[0]
    assert (target.slice and target.slice.sql) == loaded
    assert [probe["kind"] for probe in compiled.plan["probes"]] == guards
