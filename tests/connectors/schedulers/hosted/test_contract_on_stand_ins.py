"""The scheduler contract, against stand-ins. Neither service itself can run here."""

from datetime import UTC, datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest

from counterfoil.errors import Invalid
from tests.connectors.schedulers import test_contract as contract
from tests.service import configure

test_the_demos_job = contract.test_the_demos_job_goes_from_create_to_rows_and_a_rerun_changes_nothing
test_awkward_sql = contract.test_awkward_sql_names_and_values_reach_the_engine_unchanged
test_a_failed_run = contract.test_a_failed_run_commits_nothing_and_is_tried_again_only_if_that_was_set
test_an_overwrite = contract.test_an_overwrite_keeps_the_job_started_and_an_earlier_revision_rolls_it_back
test_a_zone = contract.test_the_sql_cuts_days_in_the_jobs_time_zone
test_retiring = contract.test_retiring_keeps_the_history_and_frees_the_scheduler


class Team(contract.Team):
    counts_each_kind = False

    def __init__(self, service, stand_in, url):
        self.home, self.stand_in = service.platform.home, stand_in
        self.counts_rows = stand_in.kind != "dataarts"
        source = f"shop_{uuid4().hex[:8]}"
        configure(self.home, "sources", source, {"dialect": "postgres", "url": url})
        super().__init__(service, stand_in.kind, source, url)

    def create(self, sql=contract.LOAD, **settings):
        """On an installation in the job's time zone."""
        self.stand_in.timezone = settings.get("timezone", "UTC")
        entry = self.stand_in.entry(self.stand_in.receiver.url, self.source)
        if self.scheduler == "dolphinscheduler" and settings.get("cron") == "* * * * *":
            entry["worker_timezone"] = "UTC"  # No one expression gives the day of every minute in two zones.
        configure(self.home, "schedulers", self.scheduler, entry)
        super().create(sql, **settings)

    def do(self, action, **fields):
        if self.scheduler == "dataarts" and fields.get("retry_delay_seconds") == 0:
            fields["retry_delay_seconds"] = 5  # The least that it takes. The stand-in does not wait.
        return super().do(action, **fields)


@pytest.fixture
def team(service, stand_in, postgres_url):
    team = Team(service, stand_in, postgres_url)
    yield team
    if team.job in [job.name for job in team.author.jobs.list()]:
        assert team.do("retire").status == "succeeded"
    assert stand_in.names() == []
    for user in team.author, team.approver:
        team.admin.access.change_user(user.name, enabled=False)


def test_the_contracts_timeout_of_one_second_is_refused_by_name(team):
    with pytest.raises(Invalid, match="whole minutes"):
        team.create(timeout_seconds=1)


def test_a_tick_runs_for_the_day_before_in_the_jobs_time_zone(team):
    zone = "Pacific/Kiritimati" if datetime.now(UTC).hour >= 11 else "Etc/GMT+12"  # Not UTC's date.
    team.create(cron="* * * * *", timezone=zone)
    started, now = team.do("start"), datetime.now(ZoneInfo(zone))
    team.stand_in.tick(team.job, now)

    [run] = team.state().runs
    assert (run.status, run.operation, run.sha256) == ("succeeded", started.id, team.revision.sha256)
    assert team.sql() == [(str(run.bizdate),)] == [(str(now.date() - timedelta(1)),)]
    assert any(
        "has not been run against a live" in note for note in started.review.notes + team.do("preview").review.notes
    )
