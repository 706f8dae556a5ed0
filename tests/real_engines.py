"""One small warehouse on real engines, whose results are the truth for translation and for reruns."""

import sqlite3
from contextlib import closing, contextmanager
from datetime import date
from functools import cache

import duckdb
import pytest
import sqlalchemy

from counterfoil.checks.examples.cells import canonical
from counterfoil.checks.examples.csv_rows import read_rows
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.parameters import substitute
from counterfoil.sql.script import parse_script
from tests.servers import _fresh_database

BIZDATE = date(2024, 3, 15)
DDL = """
CREATE TABLE orders (order_id INT PRIMARY KEY, customer_id INT NOT NULL, sold DATE NOT NULL,
  amount DECIMAL(10,2) NOT NULL, status VARCHAR(10) NOT NULL, region VARCHAR(10), updated_at TIMESTAMP NOT NULL,
  note VARCHAR(20), units BIGINT);
CREATE TABLE customers (customer_id INT PRIMARY KEY, name VARCHAR(20) NOT NULL);
CREATE TABLE staged (customer_id INT, name VARCHAR(20) NOT NULL);
CREATE TABLE daily (sold DATE NOT NULL, region VARCHAR(10), total DECIMAL(12,2), loaded_at TIMESTAMP NULL);
CREATE TABLE by_day (sold DATE PRIMARY KEY, total DECIMAL(12,2), loaded_at TIMESTAMP NULL);
CREATE TABLE by_region (sold DATE NOT NULL, region VARCHAR(10), total DECIMAL(12,2), UNIQUE (sold, region));
CREATE TABLE copies (order_id INT NOT NULL, amount DECIMAL(10,2), updated_at TIMESTAMP NULL);
CREATE TABLE names (customer_id INT, name VARCHAR(20));
CREATE TABLE balances (customer_id INT PRIMARY KEY, total DECIMAL(12,2) NOT NULL);
CREATE TABLE history (customer_id INT NOT NULL, name VARCHAR(20) NOT NULL, valid_from DATE NOT NULL, valid_to DATE);
"""
HIVE_DDL = """
CREATE TABLE orders (order_id INT, customer_id INT, sold DATE, amount DECIMAL(10,2), status STRING, region STRING,
  updated_at TIMESTAMP, note STRING, units BIGINT);
CREATE TABLE customers (customer_id INT, name STRING);
CREATE TABLE daily (region STRING, total DECIMAL(12,2), loaded_at TIMESTAMP) PARTITIONED BY (dt STRING);
CREATE TABLE by_region (total INT) PARTITIONED BY (dt STRING, region STRING);
CREATE TABLE copies (order_id INT, amount DECIMAL(10,2), updated_at TIMESTAMP);
CREATE TABLE balances (customer_id INT, total DECIMAL(12,2));
"""
ROWS = {
    "orders": """order_id,customer_id,sold,amount,status,region,updated_at,note,units
        1,1,2024-03-15,100.00,paid,EU,2024-03-15 10:00:00,12.7,7
        2,1,2024-03-15,2.01,paid,US,2024-03-15 23:30:00,3 boxes,2
        3,2,2024-03-15,20.50,paid,,2024-03-15 00:00:00,,
        4,2,2024-03-14,7.00,paid,eu,2024-03-14 09:00:00,2024-03-01,4
        5,3,2024-03-12,55.00,void,EU,2024-03-15 08:00:00,née_x,0
        6,3,2024-01-31,9.99,paid,US,2024-01-31 12:00:00,-5,-7
        7,1,2024-03-16,1.00,paid,EU,2024-03-16 01:00:00,20240301,1""",
    "customers": "customer_id,name\n1,Ana\n2,Bo\n3,Cy",
    "staged": "customer_id,name\n1,Ana\n2,Bo\n2,Bob\n,Nobody",
    "balances": "customer_id,total\n1,10",
    "history": "customer_id,name,valid_from,valid_to\n1,Anna,2024-01-01,",
}


@cache
def catalog(dialect):
    return Catalog.of(dialect, read_ddl(HIVE_DDL if dialect in ("hive", "spark") else DDL, dialect).tables)


def bound(sql, dialect):
    return bind(parse_script(sql, dialect), catalog(dialect))


def sample_rows(dialect):
    return {name: read_rows(text) for name, text in ROWS.items() if catalog(dialect).find([name])}


def as_bag(rows):
    return sorted((tuple(map(canonical, row)) for row in rows), key=repr)


def for_each_dialect(cases):
    """A case's `dialects` line makes one test each. Hive's truth comes from Spark, which is heavy."""
    for case in cases:
        sql, fields = case.values
        for dialect in fields["dialects"].split():
            marks = [pytest.mark.heavy] if dialect == "hive" else []
            yield pytest.param(dialect, sql, fields, id=f"{dialect}: {case.id}", marks=marks)


class Warehouse:
    def __init__(self, dialect, session):
        self.dialect, self._session = dialect, session
        self._dirty = set()
        self.run(HIVE_DDL if dialect == "hive" else DDL)
        self._held = {table.name: None for table in catalog(dialect)}

    def hold(self, rows):
        """Leave exactly these rows. Tables that already have them are not touched, since Spark is slow."""
        with self._session() as execute:
            for table in catalog(self.dialect):
                wanted = rows.get(table.name, [])
                if table.name in self._dirty or (self._held[table.name] or []) != wanted:
                    execute(f"{'TRUNCATE TABLE' if self.dialect == 'hive' else 'DELETE FROM'} {table.name}")
                    values = [", ".join(self._literal(row.get(c.name), c) for c in table.columns) for row in wanted]
                    if values:
                        execute(f"INSERT INTO {table.name} VALUES ({'), ('.join(values)})")
                    self._held[table.name] = wanted
        self._dirty = set()

    def run(self, sql):
        """In a session of its own. Returns the last statement's rows."""
        script = parse_script(sql, self.dialect)
        self._dirty |= written_by(sql, self.dialect)
        with self._session() as execute:
            return [execute(substitute(s.text, self.dialect, {"bizdate": BIZDATE})) for s in script.statements][-1]

    def read(self, name):
        columns = [c.name for c in catalog(self.dialect).find([name]).columns if c.name != "loaded_at"]
        return as_bag(self.run(f"SELECT {', '.join(columns)} FROM {name}"))

    def _literal(self, value, column):
        text = "NULL" if value is None else f"'{value}'"
        return f"CAST({text} AS {column.type})" if self.dialect == "hive" else text


def written_by(sql, dialect):
    writes = (write for statement in bound(sql, dialect).statements for write in statement.writes)
    return {w.target.table.name for w in writes if w.kind != "create" and catalog(dialect).find([w.target.table.name])}


_started = {}


@pytest.fixture(scope="session")
def warehouses(request, tmp_path_factory):
    def connected(dialect):
        if dialect not in _started:  # each module that imports this fixture gets its own copy of it
            _started[dialect] = start(dialect)
        return _started[dialect]

    def start(dialect):
        if dialect == "hive":
            return Warehouse(dialect, _spark(request, tmp_path_factory.mktemp("spark")))
        if dialect == "duckdb":
            database = duckdb.connect(config={"threads": 1})
            return Warehouse(dialect, _embedded(database.cursor))
        if dialect == "sqlite":
            path = tmp_path_factory.mktemp("sqlite") / "warehouse.db"
            return Warehouse(dialect, _embedded(lambda: sqlite3.connect(path, isolation_level=None)))
        server = request.getfixturevalue("postgres_server" if dialect == "postgres" else "mariadb_server")
        return Warehouse(dialect, _served(_fresh_database(server)))

    return connected


def _embedded(connect):
    @contextmanager
    def session():
        with closing(connect()) as connection:
            yield lambda sql: connection.execute(sql).fetchall()

    return session


def _served(url):
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, isolation_level="AUTOCOMMIT")

    @contextmanager
    def session():
        def execute(sql):
            result = connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
            return result.fetchall() if result.returns_rows else []

        with engine.connect() as connection:
            yield execute

    return session


def _spark(request, folder):
    from pyspark.sql import SparkSession

    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": f"-Dderby.system.home={folder}",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.session.timeZone": "UTC",
        # These make Spark read SQL as Hive does.
        "spark.sql.ansi.enabled": "false",
        "spark.sql.storeAssignmentPolicy": "LEGACY",
        "spark.sql.legacy.createHiveTableByDefault": "true",
        "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
    }
    spark = SparkSession.builder.master("local[1]").config(map=settings).enableHiveSupport().getOrCreate()
    request.addfinalizer(spark.stop)

    @contextmanager
    def session():
        yield lambda sql: spark.sql(sql).collect()

    return session
