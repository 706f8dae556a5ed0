import pytest

from counterfoil.sql.logic.judge import judge_logic
from tests.sql.logic.warehouse import FOLDER, bound_case
from tests.titled import titled_cases


def judged(sql, expected=None):
    options = {key: value for key, value in (expected or {}).items() if key in ("dialect", "schema")}
    return judge_logic(bound_case(sql, **options))


def assert_worded(finding, expected):
    assert expected.get("says", "") in finding.message
    assert finding.suggestion and expected.get("suggests", "") in finding.suggestion
    assert expected.get("at") in (None, f"{finding.line}:{finding.column}")
    assert bool(finding.concerns) == (finding.severity == "risk")


@pytest.mark.parametrize(("sql", "expected"), list(titled_cases(FOLDER / "repeated.sql")))
def test_a_row_that_can_count_twice_is_a_risk(sql, expected):
    judgement = judged(sql, expected)
    risks = [finding for finding in judgement.findings if finding.severity == "risk"]
    assert {finding.code for finding in risks} == {"fan_out", *expected.get("also", "").split()}
    assert_worded(risks[0], expected)


@pytest.mark.parametrize(("sql", "expected"), list(titled_cases(FOLDER / "counted_once.sql")))
def test_sql_that_counts_once_is_clean_and_says_what_that_rests_on(sql, expected):
    judgement = judged(sql, expected)
    assert [finding.code for finding in judgement.findings] == ["assumed_history"] * ("assumes" in expected)
    assert all(finding.message.endswith(expected["assumes"]) for finding in judgement.findings)
    assert [expected.get("missing", "?") in key for key in judgement.missing_keys] == [True] * ("missing" in expected)


@pytest.mark.parametrize(("sql", "expected"), list(titled_cases(FOLDER / "traps.sql")))
def test_each_trap_is_found_and_its_safe_twin_is_not(sql, expected):
    findings = judged(sql, expected).findings
    wanted = [(severity, expected[severity]) for severity in ("risk", "note") if severity in expected]
    assert [(finding.severity, finding.code) for finding in findings] == wanted
    for finding in findings:
        assert_worded(finding, expected)


def test_a_risk_concerns_the_rows_that_it_arises_from_and_not_their_layout():
    def concerns(cte, rest=""):
        sql = f"WITH p AS ({cte}) SELECT SUM(o.total){rest} FROM orders o JOIN p ON p.order_id = o.order_id"
        return judged(sql).findings[0].concerns

    original = concerns("SELECT order_id FROM payments")
    assert concerns("select ORDER_ID -- why\n from payments", ", MAX(o.total)") == original
    assert concerns("SELECT order_id FROM refunds") != original


@pytest.mark.parametrize("step", ["{0} a JOIN {0} b USING (order_id)", "{0} a LEFT JOIN receipts b USING (order_id)"])
@pytest.mark.parametrize(("last", "codes"), [("receipts", []), ("lines", ["fan_out"])])
def test_keys_survive_a_long_chain_of_ctes(step, last, codes):
    steps = [f"c{n + 1} AS (SELECT a.order_id, a.total FROM {step.format(f'c{n}')})" for n in range(120)]
    ctes = ", ".join(["c0 AS (SELECT * FROM orders)", *steps])
    sql = f"WITH {ctes} SELECT SUM(total) FROM c120 JOIN {last} USING (order_id)"
    judgement = judged(sql)
    assert [finding.code for finding in judgement.findings] == codes
    assert not judgement.missing_keys


def test_fan_outs_past_the_listed_ones_keep_the_level_unchecked():
    judgement = judged(";".join(["SELECT SUM(o.total) FROM orders o JOIN lines l ON l.order_id = o.order_id"] * 21))
    assert len(judgement.findings) == 20
    assert judgement.missing_keys == ("only the first 20 fan_out risks are listed",)
