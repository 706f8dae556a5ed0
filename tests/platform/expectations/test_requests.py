"""Setting expectations: they are checked as SQL, under the requester's grants, and an approver sees what is lost."""

import pytest

from counterfoil.errors import CounterfoilError, Invalid
from tests.platform.publishing.desk import DAY

REFUSED = [
    ({"not_null": ["totl"]}, "not_null(totl): .*did you mean total"),
    ({"unique": ["dya"]}, 'daily has no column "dya"'),
    ({"holds": "SUM(total) > 0"}, "the expectation holds"),
    ({"holds": "total > 0) OR (1 = 1"}, "the expectation holds"),
    ({"holds": "total > 0 FROM salaries"}, "write one SQL expression"),
    ({"holds": "total > ${floor}"}, "needs a value for floor"),
    ({"none": "SELECT 1; DELETE FROM daily"}, "2 statements"),
    ({"none": "DELETE FROM daily"}, "write one SELECT"),
    ({"none": "SELECT * FROM salaries"}, 'no table "salaries"'),
    ({"holds": "total < (SELECT COUNT(*) FROM salaries)"}, 'no table "salaries"'),
    ({"references": {"total": "salaries.id"}}, 'no table "salaries"'),
    ({"fresh": {"column": "salaries.id", "hours": 1}}, 'no table "salaries"'),
    ({"rows": {"min": 1}, "where": "EXISTS (SELECT 1 FROM salaries)"}, 'no table "salaries"'),
    ({"none": "SELECT * FROM sqlite_master"}, "the expectation none"),
    ({"reconciles": {"value": "total", "with": "SELECT 1"}}, "must sum up the rows"),
    ({"unique": ["day"], "table": "orders"}, "one that the SQL loads: daily"),
    ({"unique": ["day"], "not_null": ["day"]}, "need an item each"),
    ({"rows": {"min": 1}, "allow": 1}, "takes no `allow`"),
    ({"unique": ["day"], "allow": "lots"}, "give a number, or a percentage"),
    ({"uniq": ["day"]}, "uniq"),
]


def test_an_expectation_that_is_wrong_or_reads_too_much_is_refused(desk):
    artifact = desk.save()
    for expectation, cause in REFUSED:
        with pytest.raises(Invalid, match=cause.replace("(totl)", r"\(totl\)")):
            desk.request("preview", artifact=artifact, expect=[{"rows": {"min": 1}}, expectation])


def test_the_tables_of_an_expectation_need_a_grant_without_masks_at_every_run(desk):
    shop, expect = desk.shop, [{"references": {"total": "customers.customer_id"}}]
    masked = shop.user(tables=("orders",))
    shop.admin.access.grant(masked.name, shop.name, ["customers"], mask={"customers.name": "redact"})
    artifact = desk.save()
    with pytest.raises(CounterfoilError, match="masks or row filters hide part of customers"):
        desk.request("create", by=masked, artifact=artifact, expect=expect)

    assert "customers" in desk.do("create", artifact=artifact, expect=expect).review.reads
    waiting = desk.request("run", bizdate=DAY)
    desk.revoke(desk.author)
    shop.admin.access.grant(desk.author.name, shop.name, ["orders"], write=["daily"])
    assert "customers" in desk.approve(waiting).reason and shop.rows("SELECT * FROM daily") == []


def test_an_overwrite_keeps_expectations_and_shows_those_that_it_weakens(desk):
    expect = [{"not_null": ["day", "total"]}, {"rows": {"min": 5}}, {"holds": "total > ${floor}"}]
    desk.create(expect=expect, parameters={"floor": 0})
    assert desk.do("overwrite", retries=1).review.weakened == ()
    job = desk.state()
    assert ([each.model_dump(mode="json") for each in job.expect], job.drift) == (expect, ())

    review = desk.request(
        "preview", expect=[{"not_null": ["day"]}, {"not_null": ["total"]}, {"rows": {"min": 1}}]
    ).review
    assert review.weakened == ("rows: {min: 5} → rows: {min: 1}", "holds: 'total > ${floor}' is removed")
    assert "expect: + rows: {min: 1}" in review.changes
    assert len(desk.do("overwrite", expect=[]).review.weakened) == 3 and desk.state().expect == ()


def test_another_value_for_a_parameter_of_a_test_counts_as_weakening_it(desk):
    desk.create(expect=[{"holds": "total > ${floor}"}, {"rows": {"min": 1}}], parameters={"floor": 0})
    told = ("holds: 'total > ${floor}' gets another value for floor",)
    assert desk.request("run", bizdate=DAY, parameters={"floor": -99}).review.weakened == told
    assert desk.request("run", bizdate=DAY, parameters={"floor": 0}).review.weakened == ()
    assert desk.request("overwrite", parameters={"floor": -99}).review.weakened == told


@pytest.mark.parametrize(("loosened", "is_told"), [({}, False), ({"severity": "warn"}, True), ({"allow": 3}, True)])
def test_the_approver_is_told_when_a_looser_test_takes_the_place_of_the_key_guard(desk, loosened, is_told):
    desk.create(expect=[{"unique": ["day"], **loosened}])
    assert ("place of the default guard key" in " ".join(desk.request("run", bizdate=DAY).review.notes)) == is_told
