import json

import pytest
from typer.testing import CliRunner

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.main import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.sql").write_text("CREATE TABLE orders (id INTEGER, amount INTEGER, 地区 TEXT);", encoding="utf-8")

    def run(*arguments, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.sql").write_bytes(content if isinstance(content, bytes) else content.encode())
        command = ["check", "--ddl", "shop.sql", "--dialect", "sqlite", *arguments]
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return run


def test_a_finding_is_printed_with_the_rows_that_show_it(run):
    printed = run("a.sql", a="SELECT COUNT(CASE WHEN amount > 5 THEN 1 ELSE 0 END) AS large FROM orders").stdout
    assert "        orders: {amount: " in printed
    assert "→ on these rows, the result has {large: 1}" in printed


def test_a_clean_file_exits_0_and_says_what_was_not_proved(run):
    result = run("--static", "a.sql", a="SELECT id FROM orders")
    assert result.exit_code == 0
    assert "engine unchecked" in result.stdout
    assert result.stdout.endswith("1 file checked: 0 errors, 0 risks\n")


def test_an_error_exits_1_with_a_caret_under_its_place(run):
    result = run("a.sql", a="-- totals\r\nSELECT\t地区, amout FROM orders -- \x1b[2J")
    message, source, caret = result.stdout.splitlines()[:3]
    assert result.exit_code == 1
    assert message.startswith("a.sql:2:12: error: ")
    assert source == "    2 | SELECT 地区, amout FROM orders -- \ufffd[2J"
    assert caret == "      |              ^"


def test_a_file_that_cannot_be_read_gets_its_line_and_stops_no_other(run):
    files = {"binary": bytes(range(256)) * 4, "empty": "", "good": "SELECT id FROM orders"}
    result = run("--format", "json", "missing.sql", ".", "binary.sql", "empty.sql", "good.sql", **files)
    reports = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 2
    assert [report["file"] for report in reports] == ["missing.sql", ".", "binary.sql", "empty.sql", "good.sql"]
    assert [report["levels"]["content"]["status"] for report in reports] == ["failed"] * 4 + ["passed"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_file_reads_the_same_in_any_encoding(run, encoding):
    assert (
        run(
            "a.sql", a="-- 按地区汇总每个客户的订单金额和下单时间\r\nSELECT 地区 FROM orders".encode(encoding)
        ).exit_code
        == 0
    )


def test_a_later_dump_may_alter_an_earlier_one(run):
    files = {"later": "ALTER TABLE orders ADD COLUMN day TEXT", "a": "SELECT day FROM orders"}
    assert run("a.sql", **files).exit_code == 1
    assert run("--ddl", "later.sql", "a.sql").exit_code == 0


def test_a_parameter_is_typed_by_how_it_is_written(run):
    assert run("--param", "n=1", "a.sql", a="SELECT id FROM orders ORDER BY ${n}").exit_code == 0
    assert run("--param", "n=2", "a.sql").exit_code == 1


def test_other_statements_can_be_allowed(run):
    assert run("a.sql", a="DROP TABLE orders").exit_code == 1
    assert run("--allow", "drop_table", "a.sql").exit_code == 0


@pytest.mark.parametrize(
    "arguments", [("--param", "region"), ("--param", "bizdate=20240315"), ("--allow", "pragma"), ("--ddl", "gone.sql")]
)
def test_a_bad_option_is_refused_by_name(run, arguments):
    with pytest.raises(Invalid, match=arguments[1].rpartition("=")[2]):
        run(*arguments, "a.sql", a="SELECT 1")


def test_each_dump_is_read_as_it_was_saved_and_a_fault_names_its_own_line(run):
    boxed = "+---+\n| Table | Create Table |\n+---+\n| t | CREATE TABLE t (a INT) |\n+---+\r\nCREATE TABLE broken ("
    result = run("--static", "--ddl", "more.sql", "a.sql", more=boxed, a="SELECT a FROM t")
    assert result.exit_code == 0
    assert result.stderr.startswith("more.sql:6: warning: ")
