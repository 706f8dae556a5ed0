"""Time the state of each day for many jobs with years of runs, and check which days it finds stale.

The jobs form chains of five. Their runs are written straight to the store, because running them is not what is timed.
"""

import argparse
import os
import tempfile
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from pathlib import Path

from counterfoil.bootstrap import Platform
from counterfoil.home import Home
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.catalog.models import NewSource
from counterfoil.platform.drift.failures import Failures
from counterfoil.platform.jobs.days import day_states
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.models import Paging
from counterfoil.platform.runs.tables import runs
from counterfoil.platform.scheduling.lateness import Lateness
from counterfoil.platform.store.columns import new_id, now
from counterfoil.sql.plan import DayDependence
from ops.benchmarks.drift import TABLES, publish, timed

LAYERS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=500)
    parser.add_argument("--days", type=int, default=1_095)
    options = parser.parse_args()
    names = [f"job_{number:04}" for number in range(options.jobs)]
    days = [now().date() - timedelta(number + 2) for number in reversed(range(options.days))]
    with tempfile.TemporaryDirectory() as home:
        platform = Platform(Home(Path(home)))
        token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        admin = platform.authenticator.authenticate(token)
        platform.sources.create(admin, NewSource(name="shop", dialect="postgres"))
        targets = "".join(f"CREATE TABLE {name} (dt DATE);" for name in names)
        platform.definitions.import_dump(admin, "shop", (TABLES + targets).encode())
        publish(platform, admin, {name: f"DELETE FROM {name} WHERE dt = ${{bizdate}}" for name in names})
        add_history(platform, names, days)

        def last_week() -> None:
            page = platform.calendar.recent(admin, 7, Paging(limit=500))
            assert all(
                sum(day.state == "stale" for day in job.days) == bool(n % LAYERS) for n, job in enumerate(page.items)
            )

        def one_job() -> None:
            found = platform.calendar.of_job(admin, names[LAYERS - 1]).days
            assert [day.bizdate for day in found if day.state == "stale"] == [days[-3]]

        def everything() -> None:
            with platform.store.read() as db:
                assert len(day_states(db, names)) == len(names)

        timed(f"the last week of {min(len(names), 500)} jobs", last_week)
        timed(f"all {len(days):,} days of a job at the end of its chain", one_job)
        timed("all days of all jobs", everything)
        platform.services[Lateness].check_deadlines()
        timed("one check of the deadlines", platform.services[Lateness].check_deadlines)
        timed("one look for failed runs", platform.services[Failures].read_tables_of_failed_jobs)
        with platform.store.write() as db:
            running_totals = jobs.update().where(jobs.c.name.in_(names[LAYERS - 1 :: LAYERS * 10]))
            db.execute(running_totals.values(day_dependence=DayDependence("cumulative")))
        timed(
            "the last week again, when every tenth chain ends in a running total",
            partial(platform.calendar.recent, admin, 7, Paging(limit=500)),
        )
    print(f"Load: {os.getloadavg()[0]:.1f}")


def add_history(platform: Platform, names: list[str], days: list[date]) -> None:
    """Each job has run for each day. Then the first of each chain has loaded one recent day again."""
    with platform.store.write() as db:
        for number, name in enumerate(names):
            layer = number % LAYERS
            after = (names[number - 1],) if layer else ()
            settings = Settings(cron=f"{number % 60} 2 * * *", deadline="06:00", after=after)
            created_at = datetime.combine(days[1], time(), UTC)
            db.execute(
                jobs.update().filter_by(name=name).values(settings=settings, started=True, created_at=created_at)
            )
            times = [(day, datetime.combine(day + timedelta(1), time(3, layer), UTC)) for day in days]
            same = {"job": name, "scheduler": "embedded", "status": "succeeded", "rows": 1}
            rows = [
                same
                | {"id": (run := new_id("run")), "remote_id": run, "bizdate": day}
                | {"created_at": at, "started_at": at, "ended_at": at + timedelta(seconds=30)}
                for day, at in times + ([] if layer else [(days[-3], now())])
            ]
            db.execute(runs.insert(), rows)


if __name__ == "__main__":
    main()
