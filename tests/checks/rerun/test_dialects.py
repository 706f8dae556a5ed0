"""The trials reach loads that are written in each dialect's own idiom."""

import pytest

from tests.checks.shop import checked

DDL = """
    CREATE TABLE rides (ride_id BIGINT NOT NULL, ridden_on DATE NOT NULL, ended_at {moment} NOT NULL,
        fare BIGINT NOT NULL);
    CREATE TABLE fares (day DATE NOT NULL, total BIGINT);
    CREATE TABLE keyed_fares (day_key INT NOT NULL, total BIGINT);
    CREATE TABLE balances (day DATE NOT NULL, ride_id BIGINT NOT NULL, total BIGINT);
    CREATE TABLE load_log (job VARCHAR(20), ran_at {moment})
"""
INSERT = "INSERT INTO fares SELECT ridden_on, SUM(fare) FROM rides WHERE ridden_on = {day} GROUP BY ridden_on"
REPLACE_DAY = f"DELETE FROM fares WHERE day = {{day}}; {INSERT}"


def verdict(sql, dialect):
    """The codes of the risks or, if there are none, the status of `logic`."""
    report = checked(sql, dialect, DDL.format(moment="DATETIME2" if dialect == "tsql" else "TIMESTAMP")).report
    return [risk.code for risk in report.risks] or report.levels["logic"].status


@pytest.mark.parametrize(
    ("dialect", "declaration", "day"),
    [
        ("tsql", "DECLARE @run DATE = '${bizdate}'; DECLARE @day DATE; SET @day = DATEADD(DAY, -1, @run)", "@day"),
        ("bigquery", "DECLARE run_day DATE DEFAULT ${bizdate}", "run_day"),
        ("spark", "DECLARE VARIABLE run_day DATE DEFAULT ${bizdate}", "run_day"),
        ("snowflake", "SET run_day = ${bizdate}", "$run_day"),
        ("mysql", "SET @day = ${bizdate}", "@day"),
        ("duckdb", "SET VARIABLE run_day = ${bizdate}", "getvariable('run_day')"),
    ],
)
def test_a_variable_that_holds_the_day_is_followed(dialect, declaration, day):
    assert verdict(f"{declaration}; {REPLACE_DAY.format(day=day)}", dialect) == "passed"
    assert verdict(f"{declaration}; TRUNCATE TABLE fares; {INSERT.format(day=day)}", dialect) == ["erases_history"]


@pytest.mark.parametrize(
    ("dialect", "declaration"),
    [
        ("tsql", "DECLARE @day DATE = (SELECT MAX(ridden_on) FROM rides)"),
        ("tsql", "DECLARE @day DATE = '${bizdate}'; SELECT @day = MAX(ridden_on) FROM rides"),
        ("tsql", "DECLARE @day DATE = '${bizdate}'; IF 1 = 0 SET @day = '2020-01-01'"),
        ("mysql", "SET @day = ${bizdate}; SELECT MAX(ridden_on) INTO @day FROM rides"),
        ("mysql", "SET @day = ${bizdate}; SELECT @day := MAX(ridden_on) FROM rides"),
        ("mysql", "SET @day = ${bizdate}" + "; SET @day = GREATEST(@day, @day)" * 40),
    ],
)
def test_a_variable_that_may_hold_something_else_proves_nothing(dialect, declaration):
    assert verdict(f"{declaration}; {REPLACE_DAY.format(day='@day')}", dialect) == "unchecked"


def test_a_finding_about_a_variable_stands_where_it_is_used():
    sql = f"DECLARE @day DATE = GETDATE();\n{REPLACE_DAY.format(day='@day')}"
    (risk,) = checked(sql, "tsql", DDL.format(moment="DATETIME2")).report.risks
    assert (risk.code, risk.line) == ("depends_on_clock", 2)


SUMMED = "SELECT ridden_on AS day, SUM(fare) AS total FROM rides WHERE ridden_on = ${bizdate} GROUP BY ridden_on"
DAY_KEY = "CONVERT(INT, CONVERT(CHAR(8), ${bizdate}, 112))"
KEYED = f"INSERT INTO keyed_fares SELECT {DAY_KEY}, SUM(fare) FROM rides WHERE ridden_on = ${{bizdate}}"


@pytest.mark.parametrize(
    ("dialect", "template", "right", "wrong", "code"),
    [
        ("bigquery", f"DELETE fares WHERE <>; INSERT fares {SUMMED}", "day = ${bizdate}", "TRUE", "erases_history"),
        (
            "bigquery",
            f"MERGE fares t USING ({SUMMED}) s ON <> WHEN NOT MATCHED THEN INSERT ROW",
            "t.day = s.day",
            "FALSE",
            "not_rerunnable",
        ),
        ("spark", f"INSERT INTO fares REPLACE WHERE day <> ${{bizdate}} {SUMMED}", "=", ">=", "erases_history"),
        ("tsql", f"DELETE FROM keyed_fares <>; {KEYED}", f"WHERE day_key = {DAY_KEY}", "", "erases_history"),
        (
            "redshift",
            "<> INSERT INTO fares SELECT TRUNC(ended_at), fare FROM rides WHERE TRUNC(ended_at) = ${bizdate}",
            "DELETE FROM fares WHERE day = ${bizdate};",
            "DELETE FROM fares WHERE day = ${bizdate-1};",
            "not_rerunnable",
        ),
        (
            "postgres",
            "DELETE FROM fares WHERE day = ${bizdate}; INSERT INTO fares SELECT ${bizdate}, SUM(fare) FROM rides "
            "WHERE ended_at >= ${bizdate} AND ended_at <> ${bizdate} + INTERVAL '1 day'",
            "<",
            "<=",
            "day_cut_off",
        ),
        (
            "postgres",
            "DELETE FROM fares WHERE day = ${bizdate}; SELECT '2024-03-14'; "
            "INSERT INTO fares SELECT ${bizdate}, SUM(fare) FROM rides WHERE ridden_on = <>",
            "${bizdate-1}",
            "DATE '2024-03-14'",
            "fixed_day",
        ),
    ],
)
def test_one_slip_turns_a_passing_load_into_a_risk(dialect, template, right, wrong, code):
    assert verdict(template.replace("<>", right), dialect) == "passed"
    assert verdict(template.replace("<>", wrong), dialect) == [code]


@pytest.mark.parametrize(("join", "is_flagged"), [("LEFT", True), ("FULL", False)])
def test_a_balance_that_is_carried_forward_must_take_in_what_is_new(join, is_flagged):
    sql = f"""
        DELETE FROM balances WHERE day = ${{bizdate}};
        INSERT INTO balances SELECT ${{bizdate}}, ride_id, COALESCE(b.total, 0) + COALESCE(r.fare, 0)
        FROM (SELECT * FROM balances WHERE day = ${{bizdate-1}}) b
        {join} JOIN (SELECT ride_id, SUM(fare) AS fare FROM rides WHERE ridden_on = ${{bizdate}} GROUP BY 1) r
        USING (ride_id)
    """
    assert (verdict(sql, "postgres") == ["stays_empty"]) == is_flagged


def test_a_load_may_note_each_run_in_a_log():
    note = "INSERT INTO load_log VALUES ('fares', CURRENT_TIMESTAMP)"
    assert verdict(f"{REPLACE_DAY.format(day='${bizdate}')}; {note}", "postgres") == "passed"
    assert verdict(f"{INSERT.format(day='${bizdate}')}; {note}", "postgres") == ["not_rerunnable"]
    assert verdict(note, "postgres") == ["not_rerunnable"]
