"""Generated flights and hourly weather, with no declared key, in which a storm cancels many flights on two days."""

import itertools

import duckdb
import pytest

from tests.service import Shop, configure

FLIGHTS = """
CREATE TABLE flights AS
SELECT d::DATE AS flown, month(d) AS month, day(d) AS day, 6 + n % 16 AS hour,
  ['EWR', 'JFK', 'LGA'][1 + n % 3] AS origin, ['UA', 'DL', 'AA', 'B6'][1 + n % 4] AS carrier,
  (n * 7919 + dayofyear(d) * 104729) % 997 % 60 - 10 AS delay,
  (n * 37 + dayofyear(d) * 101) % 100 < CASE WHEN d::DATE IN ('2013-02-08', '2013-02-09') THEN 50
    ELSE 1 + n % 3 + dayofyear(d) % 2 END AS cancelled
FROM range(DATE '2013-01-01', DATE '2013-04-01', INTERVAL 1 DAY) AS days(d), range(120) AS numbers(n);
CREATE TABLE weather AS
SELECT origin, month, day, h AS hour, 20.0 + h + day % 5 AS temp, (h + day) % 7 = 0 AS rainy
FROM (SELECT DISTINCT origin, month, day FROM flights), range(24) AS hours(h);
CREATE TABLE airlines AS
FROM (VALUES ('UA', 'United Air Lines'), ('DL', 'Delta Air Lines'), ('AA', 'American Airlines'),
  ('B6', 'JetBlue Airways')) AS airlines(carrier, name);
"""
_numbers = itertools.count(1)


@pytest.fixture
def flights(service, tmp_path):
    name, warehouse = f"flights{next(_numbers)}", tmp_path / "flights.duckdb"
    with duckdb.connect(warehouse) as database:
        database.execute(FLIGHTS)
        ddl = "\n".join(sql for (sql,) in database.execute("SELECT sql FROM duckdb_tables()").fetchall())
    settings = {"dialect": "duckdb", "url": f"duckdb:///{warehouse}", "rows_to_models": True}
    configure(service.platform.home, "sources", name, settings)
    source = Shop(service, name, warehouse, service.user("admin", name="admin"))
    source.admin.sources.create(name, "duckdb")
    source.admin.sources.import_dump(name, ddl.encode())
    source.author = source.user(tables=["*"], write=["*"])
    return source
