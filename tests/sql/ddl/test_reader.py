from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from counterfoil.errors import Invalid, TooLarge
from counterfoil.sql.ddl import reader
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.dialects import DIALECTS
from tests.titled import titled_cases

CASES = list(titled_cases(Path(__file__).with_name("dumps.sql")))


def outline(table):
    keys = [f"key({', '.join(key)})" for key in table.keys]
    links = [f"{key.columns[0]}>{key.table}.{key.references[0]}" for key in table.foreign_keys]
    return " ".join([f"{table.qualified_name}({', '.join(column.name for column in table.columns)})", *keys, *links])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("sql", "expected"), CASES)
def test_a_dump_gives_what_its_engine_would_hold(sql, expected, newline):
    dump = read_ddl(sql.replace("\n", newline), expected["dialect"])
    columns = [column for table in dump.tables for column in table.columns]
    found = {
        "dialect": expected["dialect"],
        "gives": "; ".join(map(outline, dump.tables)),
        "unreadable": ", ".join(str(skipped.line) for skipped in dump.skipped if skipped.unreadable),
        "types": " | ".join(column.type or "-" for column in columns),
        "defaults": " | ".join(column.default for column in columns if column.default),
        "comments": " | ".join(part.comment for part in [*dump.tables, *columns] if part.comment),
        "not_null": ", ".join(c.name for t in dump.tables if t.kind == "table" for c in t.columns if not c.nullable),
        **{
            flag: ", ".join(column.name for column in columns if getattr(column, flag))
            for flag in ("identity", "generated", "partition")
        },
    }
    expected = {"unreadable": "", **expected}
    assert {key: found[key] for key in expected} == expected, dump.skipped


@pytest.mark.parametrize(
    "entries",
    [
        "(a int b int)",
        "(a int DEFAULT 0 b int)",
        "(a int, ...)",
        "(a int, -- and 90 more\n)",
        "(a int, b",
        "(a int), b int)",
        "(a int) b int",
        "(a int, b)",
        "(a int, a int)",
        "(a int, PRIMARY KEY (b))",
        "(a int, PRIMARY KEY (a) b int)",
        "(a int hash text)",
        "(a int start date)",
    ],
)
def test_a_broken_definition_is_never_a_shorter_table(entries):
    with pytest.raises(Invalid, match="Line 1: CREATE TABLE t"):
        read_ddl(f"CREATE TABLE t {entries}", "postgres")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n", "empty"), ("CREATE TABLE `t` (`a` int) ENGINE=InnoDB", "looks like mysql"), ("SELECT 1", "no table")],
)
def test_a_dump_without_tables_names_the_cause(text, cause):
    with pytest.raises(Invalid, match=cause):
        read_ddl(text, "postgres")


def test_skipped_statements_have_their_lines_and_no_secrets_or_rows():
    sql = "CREATE TABLE t (a text);\nCREATE USER u PASSWORD 'x9';\n" + "INSERT INTO t VALUES ('x9');\n" * 3
    skipped = read_ddl(sql + "CREATE TABLE u (a int);\nDROP TABLE u;", "postgres").skipped
    assert [(entry.line, entry.reason) for entry in skipped] == [
        (2, "CREATE USER: defines no table"),
        (3, "data: INSERT and 2 more after it"),
        (6, "u is dropped on line 7"),
    ]


def test_a_dump_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_DUMP_SIZE", 10)
    with pytest.raises(TooLarge, match="without its data"):
        read_ddl("CREATE TABLE t (a int)", "postgres")


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(CASES), st.sampled_from(DIALECTS), st.integers(0, 900), st.integers(0, 30), st.text(max_size=3))
def test_damaged_input_gives_whole_tables_or_a_refusal(case, dialect, start, length, noise):
    sql = case.values[0]
    with suppress(Invalid):
        for table in read_ddl(sql[:start] + noise + sql[start + length :], dialect).tables:
            assert table.columns
            assert {name for key in table.keys for name in key} <= {column.name for column in table.columns}


def test_a_terminals_colours_hide_no_table():
    dump = read_ddl("CREATE TABLE t (a int);\n\x1b[1;32mCREATE\x1b[0m TABLE u (b int);", "mysql")
    assert list(map(outline, dump.tables)) == ["t(a)", "u(b)"]
