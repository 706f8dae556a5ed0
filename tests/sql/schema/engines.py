"""A real warehouse whose definitions are changed by the pure functions alone, with no platform around them."""

from dataclasses import dataclass

import pytest

from counterfoil.connectors.warehouses.addresses import address_of
from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.registry import BY_DIALECT
from counterfoil.connectors.warehouses.scripts import run_script
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.schema.definitions import definitions_of
from counterfoil.sql.schema.migration import migrate
from counterfoil.sql.script import parse_script
from tests.connectors.warehouses.test_contract import FILE_DRIVERS
from tests.servers import dialect_of, engine_url

ENGINES = ("postgres", "mysql", "mariadb", "duckdb", "sqlite")


@dataclass
class Engine:
    dialect: str
    url: str

    @property
    def warehouse(self):
        return BY_DIALECT[self.dialect]

    def run(self, *statements):
        result = run_script(self.url, self.dialect, statements, 60)
        assert result.error is None, (result.error, statements)

    def reading(self):
        return self.warehouse.connect(address_of(self.url, self.dialect), "read", 60)

    def rows(self, query):
        with self.reading() as session:
            return [tuple(row) for row in session.fetch(query)]

    def catalog(self):
        return Catalog.of(self.dialect, read_catalog(self.url, self.dialect))

    def plan(self, sql):
        catalog, script = self.catalog(), parse_script(sql, self.dialect)
        definitions = definitions_of(bind(script, catalog), trace(script, catalog))
        with self.reading() as session:
            live = self.warehouse.definitions.read(session, [each.path for each in definitions])
        return migrate(definitions, live, catalog)

    def apply(self, sql):
        migration = self.plan(sql)
        self.run(*migration.statements)
        return migration


def open_engine(request, name, folder):
    if name not in FILE_DRIVERS:
        return Engine(dialect_of(name), engine_url(request, name))
    FILE_DRIVERS[name].connect(str(folder / "shop.db")).close()
    return Engine(name, f"{name}:///{folder}/shop.db")


@pytest.fixture(params=ENGINES)
def engine(request, tmp_path):
    return open_engine(request, request.param, tmp_path)
