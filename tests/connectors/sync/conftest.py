import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from uuid import uuid4

import pytest
import sqlalchemy

from counterfoil.connectors.sync.transfer import Side, Transfer, run_sync
from counterfoil.connectors.warehouses.duckdb.session import open_file
from counterfoil.sql.sync.definition import Sync
from tests.servers import MYSQL_ENGINES, engine_url, on_clickhouse


@dataclass
class Database:
    dialect: str
    url: str

    def run(self, *statements):
        """The rows of the last one, as the engine's own driver gives them."""
        if self.dialect == "clickhouse":
            return on_clickhouse(self.url, *statements)
        if self.dialect in ("duckdb", "sqlite"):
            path = Path(self.url.partition(":///")[2])
            if self.dialect == "duckdb":  # A service may be reading the file's catalog, so this waits for its turn.
                opened = open_file(path, time.monotonic() + 30, config={})
            else:
                opened = sqlite3.connect(path, isolation_level=None)
            with closing(opened) as connection:
                return [connection.execute(statement).fetchall() for statement in statements][-1]
        engine = sqlalchemy.create_engine(self.url, poolclass=sqlalchemy.NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            cursor = connection.connection.cursor()
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    def sync(self, target, query, *, table="t", mode="replace", timeout=60, **header):
        sync = Sync(into=f"other::{table}", mode=mode, **header)
        transfer = Transfer(sync, Side(self.dialect, self.url), Side(target.dialect, target.url), (table,))
        return run_sync(transfer, query, date(2024, 3, 2), timeout)


@pytest.fixture
def database(request, tmp_path):
    """Makes an empty database of a dialect, or on MariaDB."""

    def make(dialect):
        if dialect in MYSQL_ENGINES:
            return Database("mysql", engine_url(request, dialect))
        if dialect == "clickhouse":
            return Database(dialect, engine_url(request, dialect))
        if dialect == "postgres":  # A schema, because a database is slow to make.
            name = f"test_{uuid4().hex}"
            options = f"-csearch_path%3D{name}%20-cTimeZone%3DAmerica/New_York"
            made = Database(dialect, f"{request.getfixturevalue('postgres_server')}?options={options}")
            made.run(f"CREATE SCHEMA {name}")
            return made
        made = Database(dialect, f"{dialect}:///{tmp_path}/db{len(list(tmp_path.iterdir()))}.db")
        made.run("CREATE TABLE spare (n INTEGER)")
        return made

    return make


@pytest.fixture(params=MYSQL_ENGINES)
def mysql(request, database):
    """The test runs on MariaDB and on MySQL."""
    return database(request.param)


@pytest.fixture(params=["sqlite", "duckdb", "postgres", *MYSQL_ENGINES])
def target(request, database):
    return database(request.param)
