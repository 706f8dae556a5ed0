"""On each engine, two warehouses that differ only in what is hidden from the reader."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import cache

import duckdb
import pytest
import sqlalchemy

from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.queries import QueryRequest, read_rows
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.guard.guard import guard
from counterfoil.sql.protection import Protection
from tests import servers

KEY = "5ec2e7" * 10
PROTECTIONS = {"people": Protection({"email": "hash", "salary": "redact"}, ("region = 'north'",))}
TABLES = "people", "notes", "secrets"
SCRIPT = """
CREATE TABLE people (
  id INTEGER PRIMARY KEY, name VARCHAR(40), region VARCHAR(10), email VARCHAR(40), salary INTEGER,
  twice INTEGER GENERATED ALWAYS AS (salary * 2) {stored}
);
CREATE INDEX by_name ON people (name);
CREATE TABLE notes (id INTEGER PRIMARY KEY, body VARCHAR(40));
CREATE TABLE secrets (word VARCHAR(40));
CREATE VIEW staff (number, label, address, pay) AS SELECT id, name, email, salary FROM people;
CREATE VIEW payroll AS SELECT SUM(pay) AS total, COUNT(*) AS heads FROM staff;
CREATE VIEW secret_view AS SELECT word FROM secrets;
INSERT INTO notes VALUES (1, 'one'), (2, 'two'), (3, 'three');
INSERT INTO people (id, name, region, email, salary) VALUES
  (1, '1', 'north', 'hidden-ann', {ann}), (2, '2', 'north', 'hidden-bob', {bob}) {others};
INSERT INTO secrets VALUES ('{word}')
"""
WORLDS = (
    {"ann": 7001, "bob": 7002, "word": "hidden-word", "others": ", (3, 'hidden-cy', 'south', 'hidden-cy', 7003)"},
    {"ann": 9, "bob": 8, "word": "one", "others": ""},
)
EXTRAS = {
    "sqlite": [],
    "duckdb": [
        "CREATE MACRO peek() AS (SELECT max(word) FROM secrets)",
        "CREATE MACRO levenshtein(x) AS (SELECT max(salary) FROM people)",
        "CREATE MACRO flatten() AS TABLE FROM secrets",
        "CREATE VIEW peeking AS SELECT levenshtein(1) AS pay",
        "CREATE SEQUENCE counter",
    ],
    "postgres": [
        "CREATE FUNCTION peek() RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT max(word) FROM secrets'",
        "CREATE FUNCTION lower(notes) RETURNS text STABLE LANGUAGE sql AS 'SELECT max(word) FROM secrets'",
        "CREATE FUNCTION levenshtein(int) RETURNS int LANGUAGE sql AS 'SELECT max(salary) FROM people'",
        "CREATE VIEW peeking AS SELECT levenshtein(1) AS pay",
        "CREATE MATERIALIZED VIEW kept AS SELECT * FROM people",
        "CREATE TABLE former () INHERITS (people)",
        "INSERT INTO former SELECT id + 10, name, region, email, salary FROM people WHERE id > 2",
        "CREATE SEQUENCE counter",
    ],
    "mysql": [
        "CREATE FUNCTION peek() RETURNS text READS SQL DATA RETURN (SELECT max(word) FROM secrets)",
        "CREATE FUNCTION levenshtein(x int) RETURNS int READS SQL DATA RETURN (SELECT max(salary) FROM people)",
        "CREATE VIEW peeking AS SELECT levenshtein(1) AS pay",
    ],
}
EXTRAS["mariadb"] = [*EXTRAS["mysql"], "CREATE SEQUENCE counter"]
EXTRAS["clickhouse"] = [
    "CREATE OR REPLACE FUNCTION peek AS () -> (SELECT max(word) FROM secrets)",
    "CREATE OR REPLACE FUNCTION peek_at AS (x) -> (SELECT max(word) FROM secrets)",
    "CREATE VIEW peeking AS SELECT peek() AS pay",
    "CREATE VIEW `range` AS SELECT word FROM secrets WHERE word != {unlike:String}",
    "CREATE TABLE secret_join ENGINE = Join(ANY, LEFT, id) AS SELECT toUInt8(1) AS id, word FROM secrets",
    "CREATE TABLE secret_set ENGINE = Set AS SELECT word FROM secrets",
    "CREATE DICTIONARY secret_words (id UInt64, word String) PRIMARY KEY id"
    " SOURCE(CLICKHOUSE(TABLE 'secret_join')) LAYOUT(FLAT()) LIFETIME(0)",
    "CREATE TABLE merged AS people ENGINE = Merge(currentDatabase(), '^people$')",
    "CREATE TABLE buffered AS people ENGINE = Buffer(currentDatabase(), people, 1, 9, 9, 9, 9, 9999, 9999)",
    "CREATE MATERIALIZED VIEW kept ENGINE = Memory POPULATE AS SELECT id, email FROM people",
    "CREATE MATERIALIZED VIEW feeding TO people AS SELECT id, body AS email FROM notes",
]
ENGINES = list(EXTRAS)


@dataclass
class Warehouse:
    dialect: str
    url: str
    catalog: Catalog

    def guarded(self, sql, protections=PROTECTIONS, seconds=20, max_rows=100):
        ready = guard(sql, self.catalog, lambda table: "secret" not in table, protections)
        return read_rows(self.dialect, QueryRequest(ready.sql, seconds, max_rows, self.url, ready.calls, KEY))

    def unguarded(self, sql, **options):
        return read_rows(self.dialect, QueryRequest(sql, 20, 100, self.url, is_guarded=False, **options))

    def contents(self):
        return [self.unguarded(f"SELECT * FROM {table} ORDER BY 1").rows for table in TABLES]


def _for_clickhouse(statement):
    statement = statement.replace("GENERATED ALWAYS AS (salary * 2) VIRTUAL", "MATERIALIZED salary * 2")
    return statement.replace("(word VARCHAR(40))", "(word VARCHAR(40)) ORDER BY word")


@pytest.fixture(scope="session")
def warehouse(request, tmp_path_factory):
    @cache
    def build(engine, world=0):
        dialect = servers.dialect_of(engine)
        script = SCRIPT.format(**WORLDS[world], stored="STORED" if dialect == "postgres" else "VIRTUAL")
        statements = [*script.split(";"), *EXTRAS[engine]]
        if dialect in ("sqlite", "duckdb"):
            path = tmp_path_factory.mktemp(dialect) / "warehouse.db"
            with closing((sqlite3 if dialect == "sqlite" else duckdb).connect(path)) as database:
                for statement in statements:
                    database.execute(statement)
                database.commit()
            url = f"{dialect}:///{path}"
        elif dialect == "clickhouse":
            url = servers.engine_url(request, engine)
            servers.on_clickhouse(url, *(_for_clickhouse(each) for each in statements if "CREATE INDEX" not in each))
        else:
            url = servers.engine_url(request, engine)
            with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as connection:
                for statement in statements:
                    connection.exec_driver_sql(statement)
        return Warehouse(dialect, url, Catalog.of(dialect, read_catalog(url, dialect)))

    return build
