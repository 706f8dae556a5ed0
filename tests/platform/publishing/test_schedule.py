from datetime import UTC, date, datetime, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest

from counterfoil.platform.jobs.schedule import bizdate_of, first_tick_of_each_day, ticks

NEW_YORK = "America/New_York"


def local_ticks(cron, start, count):
    zone = ZoneInfo(NEW_YORK)
    found = islice(ticks(cron, NEW_YORK, start.replace(tzinfo=zone)), count)
    return [f"{tick.astimezone(zone):%d %H:%M %Z}" for tick in found]


def test_a_time_that_the_clocks_skip_runs_when_they_land():
    assert local_ticks("30 2 * * *", datetime(2027, 3, 13), 3) == ["13 02:30 EST", "14 03:00 EDT", "15 02:30 EDT"]


def test_a_time_that_the_clocks_repeat_runs_the_first_time():
    assert local_ticks("30 1 * * *", datetime(2027, 11, 6), 3) == ["06 01:30 EDT", "07 01:30 EDT", "08 01:30 EST"]
    assert local_ticks("30 1 * * *", datetime(2027, 11, 7, 1, 10, fold=1), 1) == ["08 01:30 EST"]


def test_an_hourly_job_runs_in_both_of_the_repeated_hours():
    assert local_ticks("30 * * * *", datetime(2027, 11, 7, 1), 3) == ["07 01:30 EDT", "07 01:30 EST", "07 02:30 EST"]


# These change their clocks at two, at midnight, and by half an hour.
@pytest.mark.parametrize("zone", [NEW_YORK, "America/Santiago", "America/Havana", "Australia/Lord_Howe"])
@pytest.mark.parametrize("cron", ["0 0 * * *", "45 1 * * *", "15 2 * * *", "30 23 * * *"])
def test_a_daily_job_gets_every_bizdate_of_a_year_once_live_or_after_an_outage(zone, cron):
    start, end = (datetime(year, 1, 1, tzinfo=ZoneInfo(zone)) - timedelta(seconds=1) for year in (2027, 2028))
    live = list(takewhile(lambda tick: tick <= end, ticks(cron, zone, start)))
    assert [bizdate_of(tick, zone) for tick in live] == [date(2026, 12, 31) + timedelta(days) for days in range(365)]
    assert list(first_tick_of_each_day(cron, zone, live[0], end)) == live


def test_missed_ticks_of_one_day_are_one_run():
    first = datetime(2027, 1, 1, 23, 50, tzinfo=UTC)
    due = first_tick_of_each_day("* * * * *", "UTC", first, first + timedelta(days=2))
    assert [f"{tick:%d %H:%M}" for tick in due] == ["01 23:50", "02 00:00", "03 00:00"]
