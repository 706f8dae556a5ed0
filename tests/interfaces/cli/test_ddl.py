import json

import pytest
from typer.testing import CliRunner

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.main import app

SHOP = "CREATE TABLE shop.orders (id int PRIMARY KEY COMMENT '订单编号');\nSET NAMES utf8;\n"


@pytest.fixture
def run(tmp_path):
    def run(content, *options):
        path = tmp_path / "shop.sql"
        if content is not None:
            path.write_bytes(content)
        return CliRunner().invoke(app, ["ddl", str(path), "--dialect", "mysql", *options], catch_exceptions=False)

    return run


@pytest.mark.parametrize(("encoding", "options"), [("utf-8-sig", ()), ("utf-16", ()), ("gbk", ("--encoding", "gbk"))])
def test_json_lists_tables_and_skipped_lines(run, encoding, options):
    shown = json.loads(run(SHOP.encode(encoding), "--format", "json", *options).stdout)
    (table,) = shown["tables"]
    assert (table["name"], table["kind"], table["primary_key"]) == ("shop.orders", "table", ["id"])
    assert [(c["name"], c["type"], c["comment"]) for c in table["columns"]] == [("id", "int", "订单编号")]
    assert [skipped["line"] for skipped in shown["skipped"]] == [2]


def test_an_unreadable_table_exits_1_and_the_rest_is_shown(run):
    result = run(f"{SHOP}CREATE TABLE broken (a int b int);".encode())
    assert result.exit_code == 1
    assert "CREATE TABLE shop.orders" in result.stdout
    assert 'shop.sql:3: error: CREATE TABLE broken: expected "," after column "a"' in result.stderr


def test_a_missing_file_is_named(run):
    with pytest.raises(Invalid, match=r"shop\.sql: No such file"):
        run(None)
