import json

import pytest
from typer.testing import CliRunner

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli import remote
from counterfoil.interfaces.cli.main import app
from counterfoil.interfaces.filters import typed_filters
from tests.service import SHOP

REGISTRY = "metrics: {revenue: {table: orders, expr: SUM(amount)}}\ndimensions: {day: {table: orders, expr: day}}"


def counterfoil(*arguments, **environment):
    remote.client.cache_clear()
    result = CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_metrics_and_memory_from_the_command_line(shop, tmp_path):
    server = {
        "COUNTERFOIL_URL": shop.service.url,
        "COUNTERFOIL_TOKEN": shop.admin.token,
        "COUNTERFOIL_SOURCE": shop.name,
    }
    (file := tmp_path / "metrics.yaml").write_text(REGISTRY)

    assert "2 added" in counterfoil("metric", "put", file, **server)
    assert "SUM(amount) from orders" in counterfoil("metric", "list", **server)
    sql = counterfoil("metric", "sql", "revenue", "--by", "day", "--where", "day > 2024-03-01", **server)
    assert shop.rows(sql) == [("2024-03-02", 5)]
    assert "Delivered." in counterfoil("metric", "deliver", "revenue", **server)
    memory = json.loads(counterfoil("memory", "add", "Amounts are in cents.", "--format", "json", **server))["id"]
    assert "version 2" in counterfoil("memory", "edit", memory, "--table", "orders", **server)
    assert "Amounts are in cents." in counterfoil("memory", "list", **server)


def test_files_are_checked_against_a_registry_with_no_server(tmp_path):
    ddl, registry, sql = (tmp_path / name for name in ("shop.sql", "metrics.yaml", "query.sql"))
    for file, text in (ddl, SHOP), (registry, REGISTRY), (sql, "SELECT MAX(amount) AS revenue FROM orders"):
        file.write_text(text)

    assert "metric_mismatch" in counterfoil("check", "--ddl", ddl, "--dialect", "sqlite", "--metrics", registry, sql)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("day>=2024-03-01", ("day", ">=", "2024-03-01")),
        ("city <> 'Lost in space'", ("city", "!=", "Lost in space")),
        ("city = St John's", ("city", "=", "St John's")),
        ('city = "St John\'s, north"', ("city", "=", "St John's, north")),
        ("home city NOT IN ('a, b', 'c', null)", ("home city", "not in", ["a, b", "c", None])),
        ("city in north, 'south'", ("city", "in", ["north", "south"])),
        ("city in 上海，Berlin", ("city", "in", ["上海", "Berlin"])),
        ("city in（“上海，北”，'null', 'O''Fallon'）", ("city", "in", ["上海，北", "null", "O'Fallon"])),
        ("city in St John's, 'a, b'", ("city", "in", ["St John's", "a, b"])),
        ("brand = 'Marks and Spencer'", ("brand", "=", "Marks and Spencer")),
        ("state = OR", ("state", "=", "OR")),
    ],
)
def test_a_filter_is_read_as_people_type_it(text, read):
    assert [tuple(each.values()) for each in typed_filters([text])] == [read]


def test_conditions_joined_by_and_are_several_filters():
    filters = typed_filters(["region = north and city = Berlin", "a in (1, 2) AND b != 'x and y = z'"])
    assert [tuple(each.values()) for each in filters] == [
        ("region", "=", "north"),
        ("city", "=", "Berlin"),
        ("a", "in", ["1", "2"]),
        ("b", "!=", "x and y = z"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "region = north or city = Berlin",
        "city = north or south",
        "city = north and south",
        "region = north, city = Berlin",
        "city = north, south",
        "city != 上海，北京",
        "amount > 1,000",
        "n => 5",
        "city in 上海、北京",
        "city in north; south",
        "city = 'north', 'south'",
    ],
)
def test_a_filter_that_would_be_one_value_matching_nothing_is_refused(text):
    with pytest.raises(Invalid, match="quote"):
        typed_filters([text])


def test_the_servers_refusal_of_a_file_names_it(shop, tmp_path):
    server = {"COUNTERFOIL_URL": shop.service.url, "COUNTERFOIL_TOKEN": shop.admin.token}
    shop.admin.sources.create(sheets := f"{shop.name}_sheets", "duckdb")
    commands = {
        "dump.sql": (["source", "import", shop.name], "CREATE TABLE Köln (a int);"),
        "metrics.yaml": (["metric", "put", "--source", shop.name], "metrics: {Köln: {}}"),
        "cities.csv": (["file", "upload", sheets], "city,n\nKöln,1\n"),
    }
    for name, (command, text) in commands.items():
        (file := tmp_path / name).write_bytes(text.encode("cp1252"))
        with pytest.raises(Invalid, match=f"{name}: .*--encoding"):
            counterfoil(*command, file, **server)
