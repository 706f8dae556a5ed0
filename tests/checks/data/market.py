"""A small warehouse with ten days of rows, on any engine. Its targets hold the first eight."""

import random
import sqlite3
from contextlib import closing, contextmanager
from datetime import date, timedelta
from functools import cached_property, partial

import duckdb
import pytest
import sqlalchemy

from counterfoil.checks.check import Options, check
from counterfoil.checks.data.request import DataOptions
from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.scripts import run_script
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.parameters import substitute
from tests.servers import dialect_of, engine_url, for_clickhouse, on_clickhouse

ENGINES = ("sqlite", "duckdb", "postgres", "mariadb", "mysql")
DAYS = [date(2024, 3, 1) + timedelta(days) for days in range(10)]
HELD, DAY = DAYS[:8], DAYS[8]
DDL = """
CREATE TABLE shops (shop_id INT PRIMARY KEY, country VARCHAR(20) NOT NULL, code VARCHAR(10) NOT NULL);
CREATE TABLE buyers (buyer_id INT PRIMARY KEY, tier VARCHAR(10));
CREATE TABLE shop_tags (shop_id INT, tag VARCHAR(10));
CREATE TABLE sales (sale_id INT PRIMARY KEY, shop_id INT NOT NULL, buyer_id INT, status VARCHAR(10) NOT NULL,
  channel VARCHAR(10), cents INT NOT NULL, tip INT, is_trial INT NOT NULL, sold DATE NOT NULL, dt VARCHAR(8) NOT NULL);
CREATE TABLE refunds (refund_id INT, cents INT, refunded DATE, loaded_on DATE);
CREATE TABLE tiers (seen DATE NOT NULL, buyer_id INT NOT NULL, tier VARCHAR(10) NOT NULL);
CREATE TABLE daily (sold DATE NOT NULL, shop_id INT NOT NULL, sales INT NOT NULL, cents INT,
  PRIMARY KEY (sold, shop_id));
CREATE TABLE facts (sale_id INT, sold DATE, country VARCHAR(20), cents INT);
CREATE TABLE last_sales (buyer_id INT PRIMARY KEY, sold DATE NOT NULL);
CREATE TABLE tier_history (buyer_id INT, tier VARCHAR(10), valid_from DATE, valid_to DATE, is_current INT);
CREATE TABLE fresh (sold DATE, label VARCHAR(20), cents INT CHECK (cents >= 0), shop_id INT,
  FOREIGN KEY (shop_id) REFERENCES shops (shop_id))
"""
DAILY = """DELETE FROM daily WHERE sold = ${bizdate};
INSERT INTO daily (sold, shop_id, sales, cents)
SELECT sold, shop_id, COUNT(*), SUM(cents) FROM sales
WHERE sold = ${bizdate}
  AND status = 'paid' AND is_trial = 0
GROUP BY sold, shop_id"""
FACTS = """INSERT INTO facts (sale_id, sold, country, cents)
SELECT s.sale_id, s.sold, p.country, s.cents FROM sales s JOIN shops p ON p.shop_id = s.shop_id
WHERE s.sold = ${bizdate} AND NOT EXISTS (SELECT 1 FROM facts f WHERE f.sale_id = s.sale_id)"""
LAST_SALES = """DELETE FROM last_sales WHERE buyer_id IN (SELECT buyer_id FROM sales WHERE sold = ${bizdate});
INSERT INTO last_sales SELECT buyer_id, MAX(sold) FROM sales WHERE sold = ${bizdate} AND buyer_id IS NOT NULL
GROUP BY buyer_id"""
TIER_HISTORY = """UPDATE tier_history SET valid_to = ${bizdate-1}, is_current = 0 WHERE is_current = 1 AND EXISTS (
  SELECT 1 FROM tiers t WHERE t.seen = ${bizdate} AND t.buyer_id = tier_history.buyer_id
    AND t.tier <> tier_history.tier);
INSERT INTO tier_history SELECT t.buyer_id, t.tier, t.seen, NULL, 1 FROM tiers t WHERE t.seen = ${bizdate}
AND NOT EXISTS (SELECT 1 FROM tier_history h WHERE h.buyer_id = t.buyer_id AND h.valid_to IS NULL)"""
LOADS = {"daily": DAILY, "facts": FACTS, "last_sales": LAST_SALES, "tier_history": TIER_HISTORY}


class Market:
    def __init__(self, request, engine, folder):
        self.engine, self.dialect = engine, dialect_of(engine)
        if engine in ("sqlite", "duckdb"):
            self.path = folder / f"market.{engine}"
            self.url = f"{engine}:///{self.path}"
        else:
            self.url = engine_url(request, engine)
        inserts = [f"INSERT INTO {name} VALUES {', '.join(map(_row, rows))}" for name, rows in _rows().items()]
        loads = [self.for_day(sql, day) for sql in LOADS.values() for day in HELD]
        if engine == "clickhouse":
            self.run(";".join([*map(for_clickhouse, DDL.split(";")), *inserts]))
            assert run_script(self.url, engine, ";".join(loads).split(";"), 120).error is None
        else:
            self.run(";".join([DDL, *inserts, *loads]))

    @cached_property
    def catalog(self):
        return Catalog.of(self.dialect, read_catalog(self.url, self.dialect))

    def require_declared_keys(self):
        if self.engine == "clickhouse":
            pytest.skip("ClickHouse declares no keys")

    def for_day(self, sql, day=DAY):
        return substitute(sql, self.dialect, {"bizdate": day})

    def run(self, sql, *, split=True):
        """Commits the script, and returns the rows of its last statement."""
        with self._session() as execute:
            return [execute(statement) for statement in (sql.split(";") if split else [sql])][-1]

    def check(self, sql, options=None, **data):
        """The other levels have tests of their own, so they are kept brief here."""
        data = DataOptions(**{"url": self.url, "bizdate": DAY, **data})
        return check(sql, self.catalog, Options(data=data, thorough=False, **(options or {}))).report

    @contextmanager
    def _session(self):
        if self.engine in ("sqlite", "duckdb"):
            is_sqlite = self.engine == "sqlite"
            with closing(sqlite3.connect(self.path) if is_sqlite else duckdb.connect(self.path)) as database:
                database.execute("BEGIN")
                yield lambda sql: database.execute(sql).fetchall()
                database.commit()
            return

        if self.engine == "clickhouse":
            yield partial(on_clickhouse, self.url)
            return

        def execute(sql):
            result = connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
            return list(map(tuple, result)) if result.returns_rows else []

        with sqlalchemy.create_engine(self.url, poolclass=sqlalchemy.NullPool).begin() as connection:
            yield execute


def found(report, severity="risk"):
    return {each.code for each in report.findings if (each.level, each.severity) == ("data", severity)}


def _rows():
    pick = random.Random(7)
    sales, refunds = [], []
    for day in DAYS:
        for number in range(100):
            buyer = pick.randrange(1, 61) if number % 5 else None
            status, channel = "paid" if number % 10 else "cancelled", pick.choice(["web", "web", "till", None])
            amounts = pick.randrange(100, 900), pick.choice([None, 50])
            shop, is_trial = 1 + number % 4, int(number in (11, 12))
            sales.append((len(sales) + 1, shop, buyer, status, channel, *amounts, is_trial, day, f"{day:%Y%m%d}"))
        for number in range(10):
            refunds.append((len(refunds) + 1, 100, day, day + timedelta(3 if number < 3 else 0)))
        refunds.append(refunds[-1])
    countries = ["Germany", "France", "Spain", "Italy"]
    tiers = ["basic", "plus", "gold"]
    return {
        "shops": [(number, country, f"S-{number:03}") for number, country in enumerate(countries, start=1)],
        "buyers": [(number, tiers[number % 3]) for number in range(1, 61)],
        "shop_tags": [(1, "mall"), (1, "airport"), (2, "mall"), (3, "airport")],
        "sales": sales,
        "refunds": refunds,
        "tiers": [(day, buyer, tiers[(buyer + n) // 6 % 3]) for n, day in enumerate(DAYS) for buyer in range(1, 31)],
    }


def _row(values):
    texts = ("NULL" if each is None else str(each) if isinstance(each, int) else f"'{each}'" for each in values)
    return f"({', '.join(texts)})"
