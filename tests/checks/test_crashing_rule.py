from counterfoil.checks import check as checking
from counterfoil.sql.catalog import Catalog


def test_a_rule_that_crashes_proves_nothing_and_is_reported_to_the_tests(monkeypatch, crashed_rules):
    monkeypatch.setattr(checking, "logic_level", lambda *_: 1 / 0)

    report = checking.check("SELECT 1 AS one", Catalog.of("duckdb", []), checking.Options(static=True)).report

    assert [(finding.level, finding.code) for finding in report.findings] == [("logic", "unsupported_syntax")]
    assert [record.exc_info[0] for record in crashed_rules] == [ZeroDivisionError]
    crashed_rules.clear()
