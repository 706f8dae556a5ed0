import pytest
from sqlglot import exp

from counterfoil.sql.limits import MAX_CHARACTERS, MAX_NESTING, MAX_STATEMENTS
from counterfoil.sql.script import Unparsable, parse_script


@pytest.mark.parametrize(
    ("dialect", "statements"),
    [
        ("postgres", ["SELECT ';', $tag$ ; $tag$, E'\\';'", 'SELECT 1 AS ";" /* ; /* ; */ ; */ FROM t']),
        ("mysql", ["SELECT '\\';', `;` # ;\r\nFROM t", "REPLACE INTO t VALUES (';')"]),
        ("hive", ["SET hive.exec.dynamic.partition=true", "SELECT '${bizdate};', ${n} -- ;\r\nFROM t"]),
    ],
)
def test_statements_are_exact_slices_of_the_stored_text(dialect, statements):
    sql = "\ufeff-- first;\r\n" + " ;;\r\n".join(statements) + "; -- last;"
    script = parse_script(sql, dialect)
    assert [statement.text for statement in script.statements] == statements
    assert script.statements[0].line == 2


def test_positions_refer_to_the_stored_text_despite_placeholders():
    script = parse_script("\ufeffSELECT ${long}, a,\r\n '${bizdate}', ${unset}, b", "postgres", {"long": "x\n" * 50})
    assert [script.locate(column) for column in script.statements[0].tree.find_all(exp.Column)] == [(1, 17), (2, 26)]


@pytest.mark.parametrize(
    ("sql", "place"),
    [("SELECT ${bizdate};\nSELECT ${bizdate} a b", (2, 21)), ("SELECT 1,\n  'open", (2, 3)), ("SELECT \0", (1, 8))],
)
def test_a_syntax_error_has_its_line_and_column(sql, place):
    with pytest.raises(Unparsable) as caught:
        parse_script(sql, "postgres")
    assert (caught.value.line, caught.value.column) == place


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM ${t}",
        "SELECT * FROM '${t}'",
        "SELECT * FROM t_${t}",
        'SELECT "${t}" FROM t',
        "SELECT * FROM main.${t}",
        "SELECT 1 AS ${t}",
        "SELECT 1 WHERE 1 IN ${t}",
        "INSERT INTO ${t} VALUES (1)",
    ],
)
@pytest.mark.parametrize("values", [{}, {"t": "secrets"}])
def test_a_placeholder_never_stands_for_a_name(sql, values):
    with pytest.raises(Unparsable) as caught:
        parse_script(sql, "sqlite", values)
    assert (caught.value.code, caught.value.column) == ("misplaced_parameter", sql.index("$") + 1)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1" + " " * MAX_CHARACTERS,
        "SELECT 1;" * (MAX_STATEMENTS + 1),
        "SELECT " + "(" * (MAX_NESTING + 1) + "1" + ")" * (MAX_NESTING + 1),
        "SELECT " + "NOT " * 100_000 + "1",
        "SELECT " + "- " * 100_000 + "1",
        "SELECT 1" + " + 1" * 2_000,
        "SELECT 1" + ", 1" * 5_000,
        "SELECT 1 FROM t" + " JOIN t ON 1" * 200,
        "SELECT 1 FROM t" + " JOIN t" * 40,
    ],
    ids=["characters", "statements", "parentheses", "negations", "signs", "chain", "columns", "joins", "backtracking"],
)
def test_sql_past_a_limit_is_refused(sql):
    with pytest.raises(Unparsable) as caught:
        parse_script(sql, "postgres")
    assert caught.value.code == "too_large"


@pytest.mark.parametrize(
    ("dialect", "separator", "statements"),
    [
        ("tsql", "\nGO\n", ["SELECT 1 AS go", "TRUNCATE TABLE t"]),
        ("tsql", " ", ["WITH a AS (SELECT 1 x) INSERT t SELECT x FROM a UNION ALL SELECT 2", "SELECT 3", "DELETE t"]),
        ("tsql", "\n", ["INSERT t VALUES (1)", "SELECT 1", "UPDATE t SET x = 1", "DROP TABLE IF EXISTS t"]),
        ("tsql", "\n", ["SET NOCOUNT ON", "INSERT t (SELECT 1)", "SELECT 2"]),
        ("tsql", "\n", ["DELETE t", "MERGE t USING s ON 1 = 1 WHEN MATCHED THEN UPDATE SET x = 1"]),
        ("oracle", "\n/\n", ["DELETE t", "SELECT 4\n/\n2 FROM dual"]),
    ],
)
def test_some_dialects_end_a_statement_without_a_semicolon(dialect, separator, statements):
    script = parse_script(separator.join(statements) + separator, dialect)
    assert [statement.text for statement in script.statements] == statements


def test_a_compound_assignment_keeps_its_meaning():
    [statement] = parse_script("UPDATE t SET a *= b + 1, c -= 2 WHERE d = 3", "tsql").statements
    assert statement.tree.sql("tsql") == "UPDATE t SET a = a * (b + 1), c = c - (2) WHERE d = 3"
