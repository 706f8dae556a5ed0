import pytest

from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.findings import Finding
from tests.checks.shop import ORDERS, TOTALS, checked, errors

DAILY = "CREATE TABLE daily (day DATE PRIMARY KEY, amount DECIMAL(12, 2))"
LOAD = "INSERT INTO daily (day, amount) SELECT day, sum(amount) FROM orders GROUP BY day"


@pytest.mark.parametrize(
    ("sql", "kind"),
    [
        ("CREATE TEMP TABLE t AS SELECT id FROM orders; SELECT * FROM t", "query"),
        ("WITH gone AS (DELETE FROM totals RETURNING *) SELECT * FROM gone", "write"),
        (f"{DAILY}; COMMENT ON TABLE daily IS 'By day'", "ddl"),
        (f"{DAILY}; {LOAD}", "write"),
        ("CREATE TABLE copied AS SELECT * FROM orders", "write"),
    ],
)
def test_the_kind_follows_what_the_script_leaves_behind(sql, kind):
    assert checked(sql, "postgres").kind == kind


def test_the_definition_of_a_new_table_passes():
    result = checked(f"{DAILY}; COMMENT ON TABLE daily IS 'By day'")
    assert [result.report.levels[level].status for level in ("content", "structure", "engine")] == ["passed"] * 3
    assert [(table.name, table.primary_key, table.comment) for table in result.creates] == [
        ("daily", ("day",), "By day")
    ]


def test_a_definition_with_an_index_passes_before_and_after_it_is_accepted():
    sql = f"{DAILY}; CREATE UNIQUE INDEX by_amount ON daily (amount)"
    for ddl in (ORDERS, sql):
        assert [verdict.status for verdict in checked(sql, ddl=ddl).report.levels.values()][:4] == ["passed"] * 4
    assert errors(checked(sql.replace("(amount)", "(amout)"), "postgres"))[0].code == "unknown_column"


def test_a_doris_table_may_aggregate_its_columns_and_partition_its_rows():
    sql = """CREATE TABLE daily (day DATE, amount BIGINT SUM COMMENT 'sum') ENGINE = OLAP AGGREGATE KEY (day)
        PARTITION BY RANGE (day) () DISTRIBUTED BY HASH (day)"""
    result = checked(sql, "doris")
    assert (errors(result), [table.name for table in result.creates]) == ([], ["daily"])


@pytest.mark.parametrize("in_script", [True, False])
def test_a_load_is_checked_against_a_proposed_table_but_cannot_pass(in_script):
    def run(load):
        return checked(f"{DAILY}; {load}") if in_script else checked(load, proposed=checked(DAILY).creates)

    levels = run(LOAD).report.levels
    assert (levels["structure"].status, levels["structure"].only_risks) == ("unchecked", False)
    assert levels["structure"].reason.startswith("target proposed")
    assert levels["engine"].status == "passed"
    assert run(LOAD.replace("(day, amount)", "(day, amout)")).report.levels["structure"].status == "failed"


@pytest.mark.parametrize("null", ["", " NOT NULL"])
def test_a_create_never_shadows_a_trusted_table(null):
    def table(width):
        return f"CREATE TABLE IF NOT EXISTS wide ({', '.join(f'c{n} INTEGER{null}' for n in range(width))})"

    result = checked(f"{table(100)}; INSERT INTO wide SELECT {', '.join(['1'] * 100)}", ddl=table(101))
    assert "101 columns where this has 100, without c100" in errors(result)[0].message
    assert result.creates == ()


@pytest.mark.parametrize(
    ("sql", "same"),
    [
        (TOTALS, True),
        ("create table if not exists TOTALS (Region character varying(20), amount numeric(12,2))", True),
        (TOTALS.replace("12, 2", "12, 0"), False),
        (TOTALS.replace("(20)", "(20) NOT NULL"), False),
        (ORDERS.replace(" PRIMARY KEY", " NOT NULL").replace("DATE", "DATE, PRIMARY KEY (id, day)"), False),
        ("CREATE TABLE IF NOT EXISTS totals AS SELECT region, day FROM orders", False),
    ],
)
def test_only_an_identical_definition_may_restate_a_trusted_table(sql, same):
    assert [finding.code for finding in errors(checked(sql, "postgres"))] == ([] if same else ["table_redefined"])


def test_an_error_fails_its_level_and_a_risk_leaves_it_unchecked():
    note, risk, error = (Finding(kind, kind, "logic", kind) for kind in ("note", "risk", "error"))
    assert Outcome([note]).verdict.status == "passed"
    assert Outcome([note, risk, error]).verdict.status == "failed"
    assert (Outcome([risk]).verdict.status, Outcome([risk]).verdict.only_risks) == ("unchecked", True)
    assert not Outcome([risk], ["a key is missing"]).verdict.only_risks
