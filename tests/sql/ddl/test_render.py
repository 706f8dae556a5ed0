import sqlite3
from dataclasses import replace
from pathlib import Path

import duckdb
import pytest

from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.ddl.render import create_statement
from counterfoil.sql.dialects import DIALECTS
from counterfoil.sql.tables import Column, ForeignKey, Table
from tests.titled import titled_cases

AWKWARD = 'it\'s "a" `b` [c] \\ */\n); drop table t; --'


@pytest.mark.parametrize(("sql", "expected"), list(titled_cases(Path(__file__).with_name("dumps.sql"))))
def test_a_rendered_table_reads_back_the_same(sql, expected):
    def essence(table):
        return (
            table.qualified_name,
            table.keys,
            [(c.name, c.type or "TEXT", c.default, c.generated) for c in table.columns],
        )

    dialect = expected["dialect"]
    for table in read_ddl(sql, dialect).tables:
        if table.kind == "table":
            assert essence(read_ddl(create_statement(table, dialect), dialect).tables[0]) == essence(table)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_names_and_comments_stay_text(dialect):
    table = Table("order", (Column(AWKWARD, "int", comment=AWKWARD), Column("select", "int")), comment=AWKWARD)
    dump = read_ddl(create_statement(table, dialect), dialect)
    assert [column.name for column in dump.tables[0].columns] == [AWKWARD, "select"]
    assert not dump.skipped


@pytest.mark.parametrize(("dialect", "connect"), [("sqlite", sqlite3.connect), ("duckdb", duckdb.connect)])
def test_the_bare_form_needs_nothing_else_to_exist(dialect, connect):
    columns = (Column("id", "INTEGER", default="nextval('gone')"), Column("group", "", comment=AWKWARD))
    table = Table("t", columns, primary_key=("id",), foreign_keys=(ForeignKey(("id",), "gone", ("id",)),))
    database = connect(":memory:")
    for each in (table, replace(table, name="v", kind="view", query="SELECT * FROM gone")):
        database.execute(create_statement(each, dialect, bare=True))
        assert [column[0] for column in database.execute(f"SELECT * FROM {each.name}").description] == ["id", "group"]
    database.close()
