from datetime import UTC, date, datetime, time, timedelta

import pytest

from counterfoil.errors import Invalid
from counterfoil.home import Home
from counterfoil.platform.jobs.deadlines import deadline_for
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.scheduling.embedded.ticker import Ticker
from counterfoil.platform.scheduling.lateness import Lateness
from counterfoil.platform.store.columns import now
from tests.clock import clock
from tests.platform.publishing.layers import Layers

__all__ = ["clock"]


@pytest.mark.parametrize(
    ("cron", "deadline", "zone", "bizdate", "expected"),
    [
        ("0 2 * * *", "06:00", "Asia/Shanghai", "2024-03-01", "2024-03-01T22:00Z"),
        ("0 22 * * *", "06:00", "UTC", "2024-03-01", "2024-03-03T06:00Z"),
        ("0 1 * * *", "06:00", "America/New_York", "2024-03-09", "2024-03-10T10:00Z"),
        ("0 23 * * *", "06:00", "America/New_York", "2024-03-08", "2024-03-10T10:00Z"),
        ("0 2 * * 1", "06:00", "UTC", "2024-03-01", None),
    ],
)
def test_a_deadline_is_the_first_such_time_after_the_tick(cron, deadline, zone, bizdate, expected):
    found = deadline_for(Settings(cron=cron, deadline=deadline, timezone=zone), date.fromisoformat(bizdate))
    assert found == (expected and datetime.fromisoformat(expected))


class Watched(Layers):
    def __init__(self, home, clock):
        super().__init__(home)
        self.clock, self.today, self.late = clock, now().date(), []
        self.platform.notifications.notify = lambda _, notice: self.late.extend(
            [notice.data["bizdate"]] if notice.event == "job.late" else []
        )

    def at(self, day, hour):
        self.clock.go_to(datetime.combine(self.today + timedelta(day), time(hour, 1), UTC))
        self.platform.services[Ticker].catch_up()
        self.work()
        for _ in range(2):
            self.platform.services[Lateness].check_deadlines()
        return self.late


@pytest.fixture
def watched(tmp_path, clock):
    clock.go_to(now().replace(hour=12))
    watched = Watched(Home(tmp_path), clock)
    watched.add("ods", 1, cron="0 2 * * *", deadline="06:00")
    watched.do("start", "ods")
    return watched


def test_one_notice_tells_of_a_day_that_misses_its_deadline(watched):
    bad_day = str(watched.today + timedelta(1))
    watched.break_on(1, bad_day)
    assert watched.at(0, 13) == watched.at(1, 2) == watched.at(1, 6) == watched.at(2, 2) == watched.at(2, 5) == []
    assert watched.at(2, 6) == watched.at(2, 9) == [bad_day]
    watched.mend()
    watched.do("reload", "ods")
    assert watched.at(3, 2) == watched.at(3, 6) == [bad_day]
    days = watched.platform.calendar.of_job(watched.admin, "ods").days
    assert [(day.state, day.late) for day in days] == [("loaded", False), ("loaded", True), ("loaded", False)]


def test_a_stopped_job_is_never_late(watched):
    watched.do("stop", "ods")
    assert watched.at(1, 7) == []


def test_a_job_on_an_outside_scheduler_is_late_only_once_it_has_been_read_back(watched):
    def change(**values):
        with watched.platform.store.write() as db:
            db.execute(jobs.update().values(values))

    watched.break_on(1, watched.today)
    watched.at(1, 2)
    change(scheduler="airflow")
    assert watched.at(1, 6) == []
    change(read_at=now())
    assert watched.at(1, 7) == [str(watched.today)]


def test_a_deadline_is_a_time_that_follows_a_cron(watched):
    for fields, cause in ({"deadline": "6 am"}, "deadline"), ({"cron": ""}, "give a cron too"):
        with pytest.raises(Invalid, match=cause):
            watched.ask("overwrite", "ods", **fields)
    removal = watched.do("overwrite", "ods", deadline="")
    assert (removal.review.changes, watched.job("ods").deadline) == (("deadline: 06:00 → none",), None)
