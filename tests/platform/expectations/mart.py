"""A daily load with each kind of test, and for each a way to break it and no other."""

from tests.platform.publishing.warehouses import Source

DAY = "2024-03-01"
DDL = (
    "CREATE TABLE stores (store_id INTEGER PRIMARY KEY, name VARCHAR(20))",
    "CREATE TABLE orders (day DATE NOT NULL, store_id INTEGER, status VARCHAR(20), total INTEGER)",
    "CREATE TABLE ledger (day DATE NOT NULL, total INTEGER, synced_at TIMESTAMP NULL)",
    "CREATE TABLE daily (day DATE NOT NULL, store_id INTEGER, status VARCHAR(20), revenue INTEGER)",
    "CREATE TABLE summary (day DATE NOT NULL, revenue INTEGER)",
)
STORES = "INSERT INTO stores VALUES (1, 'north'), (2, 'south'), (3, 'west'), (4, 'east')"
GOOD = (
    "DELETE FROM orders",
    "DELETE FROM ledger",
    f"INSERT INTO orders VALUES ('{DAY}', 1, 'paid', 10), ('{DAY}', 2, 'paid', 20), ('{DAY}', 3, 'paid', 0)",
    f"INSERT INTO ledger VALUES ('{DAY}', 30, '{DAY} 23:00:00')",
)
LOAD = """DELETE FROM daily WHERE day = ${bizdate};
INSERT INTO daily (day, store_id, status, revenue)
SELECT day, store_id, status, total FROM orders WHERE day = ${bizdate}"""
SUMMARY = """DELETE FROM summary WHERE day = ${bizdate};
INSERT INTO summary (day, revenue) SELECT day, SUM(revenue) FROM daily WHERE day = ${bizdate} GROUP BY day"""
LOADED = "SELECT store_id, status, revenue FROM daily ORDER BY store_id"
GOOD_ROWS = [(1, "paid", 10), (2, "paid", 20), (3, "paid", 0)]
EXPECT = [
    {"unique": ["day", "store_id"]},
    {"not_null": ["revenue"]},
    {"accepted": {"status": ["paid", "refunded"]}},
    {"references": {"store_id": "stores.store_id"}},
    {"holds": "revenue >= 0"},
    {"rows": {"min": 1, "max": 3}},
    {"fresh": {"column": "ledger.synced_at", "hours": 26}},
    {
        "reconciles": {
            "value": "SUM(revenue)",
            "with": "SELECT SUM(total) FROM ledger WHERE day = ${bizdate}",
            "within": "0.1%",
        }
    },
    {"none": "SELECT * FROM daily WHERE status = 'refunded' AND revenue > 0", "name": "paid refunds"},
]
VALUES = "zebra", "777001"
"""What the bad rows hold, and no notice or error may."""
BREAKS = {
    "unique(day, store_id)": ["UPDATE orders SET store_id = 1 WHERE store_id = 3"],
    "not_null(revenue)": ["UPDATE orders SET total = NULL WHERE store_id = 3"],
    "accepted(status)": ["UPDATE orders SET status = 'zebra' WHERE store_id = 3"],
    "references(store_id)": ["UPDATE orders SET store_id = 777001 WHERE store_id = 3"],
    "holds(revenue >= 0)": [
        "UPDATE orders SET total = -777001 WHERE store_id = 3",
        "UPDATE ledger SET total = -776971",
    ],
    "rows": [f"INSERT INTO orders VALUES ('{DAY}', 4, 'paid', 0)"],
    "fresh(ledger.synced_at)": [
        "UPDATE ledger SET synced_at = '2024-02-29 21:00:00'",
        "UPDATE orders SET status = 'refunded' WHERE store_id = 3",
    ],
    "reconciles(SUM(revenue))": ["UPDATE orders SET total = 777001 WHERE store_id = 3"],
    "paid refunds": ["UPDATE orders SET status = 'refunded' WHERE store_id = 1"],
    "shrink(daily)": ["DELETE FROM orders WHERE store_id > 1", "UPDATE ledger SET total = 10"],
}


def source_on(desk, database):
    source = Source.of(desk, database, DDL)
    database.run(STORES, *GOOD)
    return source


def run(job, **fields):
    return job.approve(job.request("run", bizdate=DAY, **fields)).run


def unmet(run):
    return [(each.name, each.status, each.failing_rows) for each in run.expectations if each.status != "passed"]
