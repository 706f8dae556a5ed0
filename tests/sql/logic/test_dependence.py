import pytest

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.logic.dependence import day_dependence
from counterfoil.sql.plan import DayDependence
from counterfoil.sql.script import parse_script

DDL = """
CREATE TABLE orders (id INT PRIMARY KEY, day DATE, total INT);
CREATE TABLE changes (id INT, tier TEXT, changed_on DATE, start_date DATE, end_date DATE);
CREATE TABLE members_df (id INT, tier TEXT, dt DATE);
CREATE TABLE daily (day DATE PRIMARY KEY, total INT);
CREATE TABLE members (id INT PRIMARY KEY, tier TEXT, changed_on DATE);
CREATE TABLE stg_orders (id INT, day DATE, total INT);
CREATE TABLE tiers (id INT, tier TEXT, valid_from DATE, valid_to DATE);
CREATE TABLE leases (id INT PRIMARY KEY, start_date DATE, end_date DATE);
"""
CLEAR = "DELETE FROM daily WHERE day = ${bizdate}; INSERT INTO daily "
TOTALS = "SELECT day, SUM(total) FROM orders WHERE day = ${bizdate} GROUP BY day"
SET_TIER = " ON CONFLICT (id) DO UPDATE SET tier = excluded.tier"
LAST_CHANGE = (
    "INSERT INTO members SELECT DISTINCT ON (id) id, tier, changed_on FROM changes WHERE changed_on = ${bizdate}"
)

CASES = {
    "one day's slice": (CLEAR + TOTALS, "any", 0),
    "an upsert of a day": (
        f"INSERT INTO daily {TOTALS} ON CONFLICT (day) DO UPDATE SET total = excluded.total",
        "any",
        0,
    ),
    "a window": (
        CLEAR + "SELECT ${bizdate}, SUM(total) FROM orders WHERE day BETWEEN ${bizdate-6} AND ${bizdate}",
        "any",
        6,
    ),
    "a purge is no window": (f"DELETE FROM orders WHERE day < ${{bizdate-90}}; {CLEAR}{TOTALS}", "any", 0),
    "a fixed start is no window": (CLEAR + TOTALS.replace("WHERE", "WHERE day > '2019-01-01' AND"), "any", 0),
    "a guard against repeats": (
        "INSERT INTO daily SELECT day, total FROM orders o WHERE day = ${bizdate} "
        "AND NOT EXISTS (SELECT 1 FROM daily d WHERE d.day = o.day)",
        "any",
        0,
    ),
    "a staging table": (
        "TRUNCATE stg_orders; INSERT INTO stg_orders SELECT * FROM orders WHERE day = ${bizdate}",
        "any",
        0,
    ),
    "a rebuild with no bizdate": (
        "TRUNCATE daily; INSERT INTO daily SELECT day, SUM(total) FROM orders GROUP BY 1",
        "any",
        0,
    ),
    "a copied period": (
        "INSERT INTO leases SELECT id, start_date, end_date FROM changes WHERE changed_on = ${bizdate} "
        "ON CONFLICT (id) DO UPDATE SET end_date = excluded.end_date",
        "any",
        0,
    ),
    "a guarded upsert": (f"{LAST_CHANGE}{SET_TIER} WHERE excluded.changed_on >= members.changed_on", "any", 0),
    "a rebuild from the day's copy": (
        "TRUNCATE members; INSERT INTO members SELECT * FROM members_df WHERE dt = ${bizdate}",
        "latest",
        0,
    ),
    "an upsert from the day's copy": (
        "INSERT INTO members SELECT * FROM members_df WHERE dt = ${bizdate}" + SET_TIER,
        "latest",
        0,
    ),
    "an upsert from a log of changes": (LAST_CHANGE + SET_TIER, "cumulative", 0),
    "a balance carried forward": (
        CLEAR + "SELECT ${bizdate}, SUM(total) + (SELECT total FROM daily WHERE day = ${bizdate-1}) "
        "FROM orders WHERE day = ${bizdate}",
        "cumulative",
        0,
    ),
    "a balance joined to the day before": (
        CLEAR
        + "SELECT o.day, o.total + d.total FROM orders o JOIN daily d ON d.day = o.day - 1 WHERE o.day = ${bizdate}",
        "cumulative",
        0,
    ),
    "an SCD2": (
        "UPDATE tiers t SET valid_to = ${bizdate} FROM members m WHERE m.id = t.id AND t.valid_to IS NULL "
        "AND m.tier <> t.tier; INSERT INTO tiers SELECT id, tier, ${bizdate}, NULL FROM members m "
        "WHERE NOT EXISTS (SELECT 1 FROM tiers t WHERE t.id = m.id AND t.valid_to IS NULL)",
        "forward",
        0,
    ),
    "an SCD2 that closes at the source's date": (
        "MERGE INTO tiers t USING changes c ON c.id = t.id AND t.valid_to IS NULL AND c.changed_on = ${bizdate} "
        "WHEN MATCHED THEN UPDATE SET valid_to = c.changed_on",
        "forward",
        0,
    ),
}


@pytest.mark.parametrize(("sql", "order", "lookback"), CASES.values(), ids=CASES)
def test_how_a_load_depends_on_other_days(sql, order, lookback):
    catalog = Catalog.of("postgres", read_ddl(DDL, "postgres").tables)
    assert day_dependence(bind(parse_script(sql, "postgres"), catalog)) == DayDependence(order, lookback)
