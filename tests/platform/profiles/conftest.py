import sqlite3
from dataclasses import dataclass
from uuid import uuid4

import duckdb
import pytest

from counterfoil.connectors.warehouses.scripts import run_script
from tests.servers import CLICKHOUSE, dialect_of, engine_url, for_clickhouse
from tests.service import configure


@dataclass
class Warehouse:
    """A source on a real engine, which a test fills."""

    shop: object
    engine: str
    url: str
    name: str

    def run(self, *statements):
        assert run_script(self.url, dialect_of(self.engine), statements, 60).error is None

    def fill(self, table, columns, rows):
        def literal(value):
            return "NULL" if value is None else str(value) if isinstance(value, int | float) else f"'{value}'"

        values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
        create = f"CREATE TABLE {table} ({columns})"
        self.run(
            for_clickhouse(create) if self.engine == "clickhouse" else create,
            *([f"INSERT INTO {table} VALUES {values}"] if rows else []),
        )

    def configure(self, **settings):
        entry = {"dialect": dialect_of(self.engine), "url": self.url, **settings}
        configure(self.shop.service.platform.home, "sources", self.name, entry)

    def refresh(self):
        self.shop.admin.sources.refresh(self.name)

    def reader(self, tables=("*",), **grant):
        user = self.shop.service.user("author")
        self.shop.admin.access.grant(user.name, self.name, tables, **grant)
        return user

    def profile(self, table, user=None, **options):
        return (user or self.shop.admin).sources.profile(self.name, table, **options)

    def ask(self, user, text, *turns):
        text = f"{text} ({uuid4().hex})"
        self.shop.service.model.plays(text, *turns)
        return user.commands.submit(self.name, text, wait=60)


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "mariadb", "mysql", CLICKHOUSE])
def warehouse(request, shop, tmp_path):
    engine = request.param
    if embedded := {"sqlite": sqlite3, "duckdb": duckdb}.get(engine):
        embedded.connect(str(tmp_path / "live.db")).close()
    url = f"{engine}:///{tmp_path}/live.db" if embedded else engine_url(request, engine)
    warehouse = Warehouse(shop, engine, url, f"{shop.name}_live")
    warehouse.configure()
    shop.admin.sources.create(warehouse.name, dialect_of(engine))
    return warehouse
