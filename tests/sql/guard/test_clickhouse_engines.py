"""Masks and row filters on ClickHouse, where one table can show the rows of another."""

import pytest

from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.clickhouse.client import Connection
from counterfoil.connectors.warehouses.queries import QueryRequest, read_rows
from counterfoil.errors import Forbidden
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.guard.guard import guard
from counterfoil.sql.protection import Protection
from tests import servers

pytestmark = pytest.mark.heavy

BUFFER = "ENGINE = Buffer(currentDatabase(), {}, 1, 9, 9, 9, 9, 9999, 9999)"
SCRIPT = [
    "CREATE TABLE people (id Int32, loud String MATERIALIZED upper(email), email String, next Int32 ALIAS id + 1)"
    " ENGINE = MergeTree ORDER BY id",
    "INSERT INTO people VALUES (1, 'a'), (2, 'b')",
    "CREATE VIEW starred AS SELECT * FROM people",
    "CREATE VIEW qualified AS SELECT p.* FROM people AS p",
    "CREATE VIEW nested AS SELECT * FROM starred",
    "CREATE VIEW named AS SELECT * FROM (SELECT id, loud FROM people)",
    "CREATE VIEW mixed AS SELECT *, loud FROM people",
    "CREATE TABLE merged (id Int32, email String) ENGINE = Merge(currentDatabase(), '^people$')",
    f"CREATE TABLE over_view (id Int32, email String) {BUFFER.format('starred')}",
    f"CREATE TABLE over_merge (id Int32, email String) {BUFFER.format('merged')}",
    f"CREATE TABLE plain (id Int32, email String, loud String) {BUFFER.format('people')}",
    "CREATE TABLE aliased ENGINE = Alias(people)",
    "CREATE TABLE aliased_view ENGINE = Alias(starred)",
    "CREATE VIEW above AS SELECT id, loud FROM plain",
]
PROTECTIONS = {"people": Protection({"email": "redact"}, ("id = 1",))}


@pytest.fixture(scope="module")
def url(request):
    url = servers.engine_url(request, "clickhouse")
    servers.on_clickhouse(url, *SCRIPT)
    return url


@pytest.fixture(scope="module")
def catalog(url):
    return Catalog.of("clickhouse", read_catalog(url, "clickhouse"))


@pytest.fixture
def rows(url, catalog):
    def read(sql, protections=PROTECTIONS):
        ready = guard(sql, catalog, bool, protections)
        return read_rows("clickhouse", QueryRequest(ready.sql, 20, 100, url, ready.calls)).rows

    return read


@pytest.mark.parametrize("table", ["over_view", "over_merge", "plain", "aliased", "aliased_view", "above"])
def test_on_clickhouse_only_an_unprotected_reader_may_query_another_name_for_rows(rows, table):
    with pytest.raises(Forbidden, match="cannot be applied"):
        rows(f"SELECT * FROM {table}")
    assert rows(f"SELECT id FROM {table} ORDER BY id", {}) == ((1,), (2,))


@pytest.mark.parametrize("table", ["plain", "aliased"])
def test_on_clickhouse_a_protection_of_another_name_holds_for_the_table_beneath(rows, table):
    assert rows("SELECT id, email, loud FROM people", {table: PROTECTIONS["people"]}) == ((1, None, None),)


def test_on_clickhouse_an_alias_table_has_the_columns_of_its_target(catalog):
    assert [column.name for column in catalog.find(["aliased"]).columns] == ["id", "loud", "email", "next"]


@pytest.mark.parametrize("view", ["starred", "qualified", "nested", "named"])
def test_on_clickhouse_a_view_over_computed_columns_keeps_its_own_columns(rows, view):
    assert rows(f"SELECT * FROM {view}") == ((1, None),)


def test_on_clickhouse_a_view_of_a_star_and_a_computed_column_is_refused(rows):
    with pytest.raises(Forbidden, match="list the columns in the view"):
        rows("SELECT * FROM mixed")


def test_on_clickhouse_a_protected_reader_cannot_query_a_distributed_table(url, monkeypatch):
    """The test server belongs to no cluster, so the table's definition is supplied."""
    engine = "Distributed('c', 'd', 'people')"
    found = [("d.spread", "Distributed", engine, f"CREATE TABLE d.spread (`id` Int32) ENGINE = {engine}")]
    monkeypatch.setattr(Connection, "fetch", lambda *_: found)
    catalog = Catalog.of("clickhouse", read_catalog(url, "clickhouse"))
    with pytest.raises(Forbidden, match="cannot be applied"):
        guard("SELECT id FROM spread", catalog, bool, PROTECTIONS)
