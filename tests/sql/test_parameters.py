import sqlite3
from datetime import date

import duckdb
import pytest
import sqlalchemy
from hypothesis import given, settings
from hypothesis import strategies as st

from counterfoil.errors import Invalid
from counterfoil.sql.dialects import DIALECTS
from counterfoil.sql.parameters import parameter_names, substitute
from counterfoil.sql.tokens import tokenize
from tests.servers import engine_url

AWKWARD = ["it's", "\\", "\\'; SELECT 2 --", '"', "$$", "$t$", "${v}", "a\nb", "*/", "100%s", "净收入", ""]
DAY = {"bizdate": date(2024, 3, 1)}


def assert_values_come_back(run, dialect, strings):
    for value in AWKWARD:
        sql = "SELECT ${v}, 3 -${n}, " + ", ".join(strings)
        row = run(substitute(sql, dialect, {"v": value, "n": -1})).fetchone()
        assert tuple(row) == (value, 4, *[f"<{value}>"] * len(strings))


def test_sqlite_reads_each_value_back():
    assert_values_come_back(sqlite3.connect(":memory:").execute, "sqlite", ["'<${v}>'"])


def test_duckdb_reads_each_value_back():
    assert_values_come_back(duckdb.connect().execute, "duckdb", ["'<${v}>'", "E'<${v}>'", "$$<${v}>$$"])


@pytest.mark.parametrize(
    ("server", "dialect", "strings"),
    [
        ("postgres", "postgres", ["'<${v}>'", "E'<${v}>'", "$$<${v}>$$", "$t$<${v}>$t$"]),
        ("mariadb", "mysql", ["'<${v}>'", '"<${v}>"', "N'<${v}>'"]),
        ("mysql", "mysql", ["'<${v}>'", '"<${v}>"', "N'<${v}>'"]),
    ],
)
def test_a_server_reads_each_value_back(request, server, dialect, strings):
    engine = sqlalchemy.create_engine(engine_url(request, server), poolclass=sqlalchemy.NullPool)
    with engine.connect().execution_options(no_parameters=True) as connection:
        assert_values_come_back(connection.exec_driver_sql, dialect, strings)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(DIALECTS), st.text("'\"`\\$-/*{}#;\n\r a", max_size=8))
def test_no_value_changes_the_shape_of_a_statement(dialect, value):
    def tokens(value):
        return tokenize(substitute("SELECT 'a'${v}, 'x${v}${v}' FROM t", dialect, {"v": value}), dialect)

    assert [token.token_type for token in tokens(value)] == [token.token_type for token in tokens("plain")]
    assert tokens(value)[2].text == value


@pytest.mark.parametrize(
    ("dialect", "sql", "expected"),
    [
        ("postgres", "${bizdate-1}", "DATE '2024-02-29'"),
        ("postgres", "DATE ${bizdate+1}", "DATE '2024-03-02'"),
        ("sqlite", "${bizdate}", "'2024-03-01'"),
        ("tsql", "${bizdate}", "CAST('2024-03-01' AS DATE)"),
        ("hive", "dt='${bizdate-1:%Y%m%d}'", "dt='20240229'"),
        ("mysql", "1 /* ${x} */ # ${y}", "1 /* ${x} */ # ${y}"),
        ("postgres", "':a $1 {b} ${not one}'", "':a $1 {b} ${not one}'"),
    ],
)
def test_a_date_is_typed_shifted_and_formatted_and_nothing_else_is_touched(dialect, sql, expected):
    assert substitute(sql, dialect, DAY) == expected


def test_a_name_in_a_comment_needs_no_value():
    assert parameter_names("SELECT ${a}, '${b}' -- ${c}", "postgres") == {"a", "b"}


def test_spark_is_left_nothing_to_expand():
    assert "${" not in substitute("SELECT ${v}, '$${w}'", "spark", {"v": "${env:HOME}", "w": "{env:HOME}"})


@pytest.mark.parametrize(
    ("dialect", "sql", "values", "code"),
    [
        ("postgres", "SELECT ${region}", {}, "missing_parameter"),
        ("postgres", "SELECT ${v}", {"v": float("nan")}, "invalid_parameter"),
        ("postgres", "SELECT ${v-1}", {"v": "north"}, "invalid_parameter"),
        ("postgres", "SELECT U&'${v}'", {"v": "\\0041"}, "misplaced_parameter"),
        ("mysql", "SELECT '\\${v}'", {"v": "' OR 1"}, "misplaced_parameter"),
        ("spark", "SELECT '${env:HOME}'", {}, "malformed_parameter"),
    ],
)
def test_what_cannot_be_substituted_safely_is_refused(dialect, sql, values, code):
    with pytest.raises(Invalid) as caught:
        substitute(sql, dialect, values)
    assert caught.value.code == code
