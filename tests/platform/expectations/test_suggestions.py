"""The expectations that a rehearsal bears out, and that a person can take as they are."""

from tests.platform.expectations.mart import LOAD, run, source_on, unmet

FILLED = {"not_null": ["store_id", "status", "revenue"]}
SOME_ROWS = {"rows": {"min": 1}, "severity": "warn"}


def suggested(job):
    review = job.request("preview", artifact=job.state().artifact).review
    return [each.model_dump(mode="json") for each in review.suggested_expect]


def test_what_is_suggested_passes_today_and_stops_a_bad_day(desk, database):
    source = source_on(desk, database("sqlite"))
    job = source.publish(LOAD)

    tests = suggested(job)
    assert FILLED in tests and SOME_ROWS in tests

    job.do("overwrite", expect=tests)
    assert suggested(job) == []
    assert unmet(run(job)) == []
    source.database.run("UPDATE orders SET total = NULL WHERE store_id = 3")
    assert unmet(run(job)) == [("not_null(store_id, status, revenue)", "failed", 1)]


def test_a_column_that_had_a_null_is_left_out(desk, database):
    source = source_on(desk, database("sqlite"))
    source.database.run("UPDATE orders SET status = NULL WHERE store_id = 3")

    assert {"not_null": ["store_id", "revenue"]} in suggested(source.publish(LOAD))


def test_two_rows_bear_nothing_out(desk, database):
    source = source_on(desk, database("sqlite"))
    source.database.run("DELETE FROM orders WHERE store_id = 3")

    assert suggested(source.publish(LOAD)) == []
