from functools import cache

import pytest

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.dialects import DIALECTS
from counterfoil.sql.script import parse_script
from counterfoil.sql.structure.rules import structure_findings
from tests.sql.structure.outcomes import WAREHOUSE, cases_of


@cache
def catalog_of(ddl, dialect):
    return Catalog.of(dialect, read_ddl(ddl, dialect).tables)


def findings_of(sql, catalog=None):
    catalog = catalog or catalog_of(WAREHOUSE, "postgres")
    return structure_findings(bind(parse_script(sql, catalog.dialect), catalog))


@pytest.mark.parametrize(
    "case", [case for dialect in DIALECTS for case in cases_of(dialect)], ids=lambda c: f"{c.dialect}: {c.title}"
)
def test_each_case_has_its_outcome(case):
    bound = bind(parse_script(case.sql, case.dialect), catalog_of(case.ddl, case.dialect))
    findings = structure_findings(bound)

    outcomes = {f"{finding.severity} {finding.code}" for finding in findings}
    assert (outcomes or {"unchecked" if bound.unsupported else "valid"}) == {case.outcome}, (
        findings,
        bound.unsupported,
    )
    assert all(finding.concerns for finding in findings if finding.severity == "risk")


def test_a_finding_points_at_the_name_and_suggests_the_nearest():
    [finding] = findings_of("SELECT 1;\nSELECT id,\n       amout FROM orders")

    assert (finding.line, finding.column, finding.suggestion) == (3, 8, "amount")
    assert finding.message == 'orders has no column "amout"; did you mean amount?'


def test_a_spelling_is_found_after_strings_and_words_with_spaces():
    [finding] = findings_of("SELECT 'a b c' FROM orders GROUP BY 1\n  LIMIT 1, 2")

    assert (finding.code, finding.line, finding.column) == ("foreign_syntax", 2, 3)


def test_a_column_of_the_wrong_table_is_pointed_to_the_right_one():
    [finding] = findings_of("SELECT o.tier FROM orders o JOIN customers c ON c.id = o.customer_id")

    assert finding.suggestion == "c.tier"


def test_an_ungranted_table_is_never_suggested():
    catalog = catalog_of(WAREHOUSE, "postgres")
    [granted] = findings_of("SELECT 1 FROM paymnts", catalog)
    [ungranted] = findings_of("SELECT 1 FROM paymnts", catalog.restricted(lambda name: name != "payments"))

    assert granted.suggestion == "payments"
    assert "payments" not in repr(ungranted)


def test_an_unknown_table_is_one_finding_whatever_is_read_from_it():
    assert len(findings_of("SELECT a, n.b, SUM(c) FROM nowhere n GROUP BY 1, 2 ORDER BY d")) == 1


def test_a_risk_concerns_the_same_thing_after_reformatting():
    catalog = catalog_of(WAREHOUSE, "mysql")
    [before] = findings_of("SELECT 1 FROM orders WHERE status = 1", catalog)
    [after] = findings_of("select 2\nfrom orders -- all\nwhere STATUS=1", catalog)
    [other] = findings_of("SELECT 1 FROM orders WHERE status = 2", catalog)

    assert before.concerns == after.concerns != other.concerns


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 1 FROM orders WHERE " + " OR ".join(f"id = {n}" for n in range(990)),
        " UNION ALL ".join(f"SELECT {n}" for n in range(990)) + " ORDER BY 1",
        "SELECT " + " + ".join(["SUM(amount)"] * 990) + " FROM orders GROUP BY status",
    ],
    ids=["conditions", "unions", "sums"],
)
def test_long_generated_chains_are_checked(sql):
    assert findings_of(sql) == []
    assert findings_of(f"{sql}; SELECT nothing")[0].code == "unknown_column"


def test_columns_that_double_at_each_step_end_unchecked():
    steps = ", ".join(f"s{n + 1} AS (SELECT *, * FROM s{n})" for n in range(60))
    script = parse_script(f"WITH s0 AS (SELECT 1 AS a), {steps} SELECT 1 FROM s60", "postgres")

    assert "more than 10,000 columns" in bind(script, catalog_of(WAREHOUSE, "postgres")).unsupported[0].reason
