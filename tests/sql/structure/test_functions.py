import pytest

from counterfoil.checks.check import Options, check
from counterfoil.sql.binding.vocabulary import TRANSCRIBED
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.declared_functions import declared_function

SALES = "CREATE TABLE sales (id INT, region VARCHAR(20), amount INT, sold_on DATE);\n"


def findings(sql, dialect, ddl=SALES):
    dump = read_ddl(ddl, dialect)
    report = check(sql, Catalog.of(dialect, dump.tables, dump.functions), Options(static=True)).report
    return [f"{finding.severity} {finding.code}" for finding in report.findings]


def outcome(expression, dialect, ddl=SALES):
    return findings(f"SELECT {expression} AS x FROM sales", dialect, ddl)


@pytest.mark.parametrize("dialect", TRANSCRIBED)
@pytest.mark.parametrize("name", ["COALESE", "COALESSCE", "COALECSE", "COALESKE", "SUMM", "UPER"])
def test_a_mistyped_name_is_an_error(dialect, name):
    assert outcome(f"{name}(region)", dialect) == ["error unknown_function"]


@pytest.mark.parametrize("dialect", TRANSCRIBED)
@pytest.mark.parametrize("name", ["net_revenue", "concats", "f_upper", "upper2", "xsum", "percent_ranked"])
def test_a_name_that_may_be_the_users_own_is_only_a_risk(dialect, name):
    assert outcome(f"{name}(region)", dialect) == ["risk unknown_function"]


@pytest.mark.parametrize(
    ("dialect", "expression", "expected"),
    [
        ("tsql", "NVL(region, 'none')", "error unknown_function"),
        ("tsql", "DATE_TRUNC('month', sold_on)", "error unknown_function"),
        ("tsql", "SPLIT_PART(region, ',', 1)", "error unknown_function"),
        ("tsql", "ROUND(amount)", "error function_arity"),
        ("bigquery", "DATEDIFF(sold_on, sold_on)", "error unknown_function"),
        ("bigquery", "DATE_TRUNC('month', DATE '2024-01-01')", "error function_types"),
        ("bigquery", "SAFE_DIVIDE(amount)", "error function_arity"),
        ("hive", "date_format(sold_on, 'yyyy', 1)", "error function_arity"),
        ("hive", "group_concat(region)", "risk unknown_function"),
        ("snowflake", "STRFTIME(sold_on, '%Y')", "error unknown_function"),
        ("snowflake", "ZEROIFNULL(amount, 0)", "error function_arity"),
        ("snowflake", "ARRAY_SHUFFLE(region)", "risk unknown_function"),
        ("duckdb", "lower(region, 1)", "error function_arity"),
        ("duckdb", "strip_accents(region, 1)", "error function_arity"),
        ("sqlite", "lower(region, 1)", "error function_arity"),
    ],
)
def test_a_wrong_call_is_found(dialect, expression, expected):
    assert outcome(expression, dialect) == [expected]


@pytest.mark.parametrize(
    ("dialect", "expression"),
    [
        ("tsql", "dbo.nvl(region, 'none')"),
        ("tsql", "geography::Point(1, 2, 4326)"),
        ("tsql", "{fn DAYNAME(sold_on)}"),
        ("tsql", "DATETRUNC(month, sold_on)"),
        ("bigquery", "`project.shared.coalese`(region)"),
        ("bigquery", "SAFE.PARSE_DATE('%F', region)"),
        ("bigquery", "SPLIT(region)[SAFE_OFFSET(0)]"),
        ("bigquery", "ARRAY_LENGTH(ARRAY<STRUCT<a INT64, b INT64>>[(1, 2)])"),
        ("bigquery", "DATE_TRUNC('2024-01-05', WEEK(MONDAY))"),
        ("hive", "regexp_extract(region, '(a)')"),
        ("snowflake", "TO_NUMBER(region, '999', 10, 2)"),
        ("duckdb", "struct_pack(a := 1, b := 2)"),
        ("duckdb", "mode() WITHIN GROUP (ORDER BY region)"),
        ("duckdb", "list_transform([1], LAMBDA a, b: a + b)"),
    ],
)
def test_a_right_call_is_accepted(dialect, expression):
    assert outcome(expression, dialect) == []


@pytest.mark.parametrize(
    ("dialect", "declaration", "expression"),
    [
        ("hive", "CREATE FUNCTION shared.ifnull AS 'com.example.IfNull';", "ifnull(region, '')"),
        (
            "postgres",
            "CREATE FUNCTION nvl(a text, b text) RETURNS text AS $$ SELECT a $$ LANGUAGE sql;",
            "nvl(region, '')",
        ),
        ("postgres", "CREATE FUNCTION round(a int, b int, c int) RETURNS int RETURN a;", "round(1, 2, 3)"),
        ("duckdb", "CREATE MACRO gross(a) AS a * 1.2;", "gross(amount)"),
    ],
)
def test_a_function_that_the_dump_declares_is_known(dialect, declaration, expression):
    assert outcome(expression, dialect) != []
    assert outcome(expression, dialect, SALES + declaration) == []


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("create or replace temp function Gross(x INT64)", "gross"),
        ('CREATE SECURE FUNCTION db."My Schema"."Net"(x INT)', "net"),
        ("CREATE FUNCTION IF NOT EXISTS `my-project.shared.net`(x INT64)", "net"),
        ("CREATE DEFINER=`root`@`%` FUNCTION `net`(x INT)", "net"),
        ("CREATE OR ALTER FUNCTION [dbo].[net] (@x INT)", "net"),
        ("CREATE TABLE function_calls (id INT)", None),
    ],
)
def test_a_declaration_gives_its_name(statement, name):
    assert declared_function(statement) == name


def test_a_wrong_call_does_not_hide_the_rest_of_the_statement():
    sql = "SELECT lower(region, 1), upper(), no_such_column FROM sales"
    assert findings(sql, "duckdb") == ["error function_arity", "error function_arity", "error unknown_column"]


def test_a_comment_cannot_tell_the_parser_to_overlook_a_function():
    sql = "SELECT region, SUM(amount) /* sqlglot.anonymous */ FROM sales"
    assert findings(sql, "postgres") == ["error ungrouped_column"]


def test_a_function_that_the_script_declares_is_known():
    sql = "CREATE TEMP FUNCTION nvl(a STRING) AS (IFNULL(a, ''));\nSELECT nvl(region) AS r FROM sales"
    assert findings(sql, "bigquery") == []
