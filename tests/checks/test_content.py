from pathlib import Path

import pytest

from tests.checks.shop import checked
from tests.titled import titled_cases


@pytest.mark.parametrize(("sql", "case"), list(titled_cases(Path(__file__).with_name("content.sql"))))
def test_content_allows_only_complete_sql_of_the_allowed_kinds(sql, case):
    options = {"statements": frozenset(case["allow"].split())} if "allow" in case else {}
    report = checked(sql, case.get("dialect", "postgres"), settings=frozenset({"hive.exec.parallel"}), **options).report
    found = [finding for finding in report.findings if finding.level == "content"]
    assert [finding.code for finding in found] == (case.get("error") or case.get("note", "")).split()
    assert report.levels["content"].status == ("failed" if "error" in case else "unchecked" if found else "passed")
    if "at" in case:
        assert f"{found[0].line}:{found[0].column}" == case["at"]
    if found:
        assert report.levels["engine"].status == "unchecked"


def test_sql_that_an_old_line_ending_leaves_inside_a_comment_is_pointed_out():
    sql = "DELETE FROM totals -- one region\rWHERE region = 'north'"
    assert "carriage return" in checked(sql, "sqlite").report.levels["content"].reason
    assert checked(sql, "postgres").report.levels["content"].status == "passed"
