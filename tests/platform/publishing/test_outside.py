"""What the platform does about a scheduler that it does not own. The scheduler here is scripted, so that it can lie."""

from dataclasses import dataclass, field, replace
from datetime import date

import pytest

from counterfoil.connectors.schedulers.scheduler import CannotTell, RemoteJob, RemoteRun, SchedulerRefused
from counterfoil.errors import Conflict
from counterfoil.platform.jobs.schedulers import Schedulers
from counterfoil.platform.store.columns import now
from tests.platform.publishing.desk import eventually
from tests.receiver import receiving
from tests.service import configure


@dataclass
class Scripted:
    job: RemoteJob | None = None
    runs: dict = field(default_factory=dict)
    down: bool = False
    deaf: bool = False
    """It accepts changes and makes none."""
    ending: dict = field(default_factory=lambda: {"status": "succeeded"})

    def check(self, job):
        return []

    def read(self, name):
        if self.down:
            raise CannotTell("connection refused")
        return self.job

    def publish(self, job):
        paused = self.job.paused if self.read(job.name) else True
        self.job = self.job if self.deaf else RemoteJob(job.fingerprint, paused, "ours", job.fingerprint)

    def set_paused(self, name, paused):
        self.job = self.job if self.deaf else replace(self.job, paused=paused)

    def remove(self, name):
        self.job = None

    def trigger(self, job, request):
        if not self.deaf:
            self.runs[request.id] = RemoteRun(request.id, **{"sha256": job.sha256, **self.ending})

    def read_run(self, name, run_id):
        return self.runs.get(run_id)

    def recent_runs(self, name, since=None):
        return list(self.runs.values())


@pytest.fixture
def outside(desk, monkeypatch):
    scripted, real = Scripted(), desk.platform.services[Schedulers].get
    monkeypatch.setattr(
        desk.platform.services[Schedulers], "get", lambda name: scripted if name == desk.job else real(name)
    )
    return scripted


def create(desk):
    return desk.request("create", artifact=desk.save(), scheduler=desk.job, cron="0 2 * * *")


def drift(job):
    return [finding.code for finding in job.drift]


@pytest.mark.parametrize(
    ("down", "found", "status"),
    [(False, None, "succeeded"), (True, None, "unknown"), (False, RemoteJob("theirs", False, "foreign"), "void")],
)
def test_create_needs_approval_when_it_cannot_be_told_whether_the_job_exists(desk, outside, down, found, status):
    outside.down = True
    asked = create(desk)
    assert (asked.status, "cannot tell" in asked.review.notes[0]) == ("awaiting_approval", True)
    outside.down, outside.job = down, found
    assert desk.approve(asked).status == status
    assert status == "succeeded" or outside.job == found


def test_someone_elses_job_is_replaced_only_by_an_approved_overwrite_that_says_so(desk, outside):
    outside.job = RemoteJob("theirs", True, "foreign")
    with pytest.raises(Conflict, match="did not create it"):
        create(desk)
    done = desk.do("overwrite", artifact=desk.save(), scheduler=desk.job)
    assert (bool(done.approval), "did not create" in done.review.notes[0], outside.job.origin) == (True, True, "ours")


def test_a_scheduler_that_is_down_fails_the_operation_with_the_reason(desk, outside):
    create(desk)
    earlier = desk.request("run")
    outside.down = True
    for operation in (desk.request("start"), desk.approve(earlier)):
        assert (operation.status, "connection refused" in operation.reason) == ("failed", True)
    assert drift(desk.author.jobs.read_back(desk.job)) == ["unreadable"]


def test_a_change_that_cannot_be_read_back_is_no_success(desk, outside):
    create(desk)
    outside.deaf = True
    for action, fields in (("start", {}), ("overwrite", {"retries": 1}), ("run", {})):
        assert desk.approve(desk.request(action, **fields)).status == "unknown"
    assert (desk.state().paused, desk.state().retries) == (True, 0)


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ({"status": "succeeded"}, "succeeded"),
        ({"status": "failed", "error": "boom"}, "failed"),
        ({"status": "succeeded", "sha256": "another"}, "unknown"),
    ],
)
def test_a_run_ends_as_its_scheduler_shows_it(desk, outside, ending, status):
    create(desk)
    outside.ending = ending
    assert desk.approve(desk.request("run")).status == status
    assert [run.status for run in desk.author.jobs.read_back(desk.job).runs] == [status]


@pytest.mark.parametrize(("error", "status"), [(SchedulerRefused, "failed"), (CannotTell, "unknown")])
def test_a_trigger_that_goes_wrong_is_sent_once(desk, outside, error, status):
    def trigger(*_):
        sent.append(True)
        raise error("no answer")

    create(desk)
    sent, outside.trigger = [], trigger
    done = desk.approve(desk.request("run"))
    assert (done.status, done.run.status, sent) == (status, status, [True])


@pytest.mark.parametrize("masked", [False, True])
def test_losing_a_grant_or_gaining_a_mask_pauses_the_job_there(desk, outside, masked):
    create(desk)
    desk.do("start")
    if masked:
        desk.shop.admin.access.grant(desk.author.name, desk.shop.name, [], mask={"orders.amount": "hash"})
    else:
        desk.revoke(desk.author)
    eventually(lambda: desk.state().paused)
    assert (outside.job.paused, drift(desk.state())) == (True, ["grant_lost"])


def test_a_job_that_would_fill_the_wrong_columns_is_paused_there_until_it_is_overwritten(desk, outside):
    def define(ddl):
        desk.shop.admin.sources.import_dump(desk.shop.name, ddl.encode())

    define("CREATE TABLE ods_pairs (a INTEGER, b INTEGER); CREATE TABLE new_copy (a INTEGER, b INTEGER)")
    desk = replace(desk, author=desk.shop.admin, approver=desk.shop.admin)
    desk.create("DELETE FROM new_copy; INSERT INTO new_copy (a, b) SELECT * FROM ods_pairs", scheduler=desk.job)
    desk.do("overwrite", cron="0 2 * * *")
    desk.do("start")
    define("CREATE TABLE ods_pairs (b INTEGER, a INTEGER)")
    assert drift(desk.author.jobs.read_back(desk.job)) == ["kept_paused", "columns_shifted", "swapped_columns"]
    assert outside.job.paused

    desk.do("overwrite", artifact=desk.save("DELETE FROM new_copy; INSERT INTO new_copy SELECT a, b FROM ods_pairs"))
    desk.do("start")
    assert (drift(desk.author.jobs.read_back(desk.job)), outside.job.paused) == ([], False)


def test_the_periodic_read_back_finds_edits_and_runs_and_tells_people(desk, outside):
    with receiving() as chat:
        webhook = {"url": chat.url, "format": "slack", "sources": [desk.shop.name]}
        configure(desk.platform.home, "notifications", desk.job, webhook)
        create(desk)
        start, sha256 = desk.do("start"), desk.state().sha256
        waiting = desk.request("run")
        outside.runs["tick"] = RemoteRun("tick", "failed", sha256, date(2024, 3, 1), now(), now(), error="boom")
        outside.runs["by_hand"] = RemoteRun("by_hand", "succeeded", "another", started_at=now())
        outside.job = RemoteJob("edited", False, "edited")
        desk.configure(read_back_seconds=1)
        eventually(lambda: len(chat.heard) == 4)
    job = desk.state()
    assert (drift(job), desk.author.operations.get(waiting.id).status) == (["edited_outside"], "void")
    assert [(run.status, run.operation) for run in job.runs] == [("succeeded", None), ("failed", start.id)]
    said = " ".join(heard.json()["text"] for heard in chat.heard)
    assert all(words in said for words in ("asks to start", "asks to run", "edited outside", "2024-03-01 failed"))


def test_a_tick_that_is_first_seen_waiting_is_followed_to_its_end(desk, outside):
    create(desk)
    start = desk.do("start")
    outside.runs["tick"] = RemoteRun("tick", "queued")
    desk.author.jobs.read_back(desk.job)
    outside.runs["tick"] = RemoteRun("tick", "succeeded", start.sha256, date(2024, 3, 1), now(), now())
    eventually(lambda: desk.state().runs[0].ended_at)
    assert [(run.status, run.sha256, run.operation) for run in desk.state().runs] == [
        ("succeeded", start.sha256, start.id)
    ]


def test_the_days_of_an_outside_job_follow_the_runs_that_are_read_back(desk, outside):
    sha256 = create(desk).sha256
    for number, status in enumerate(("succeeded", "failed"), 1):
        outside.runs[number] = RemoteRun(f"tick_{number}", status, sha256, date(2024, 3, number), now(), now())
    desk.author.jobs.read_back(desk.job)
    days = desk.author.jobs.days(desk.job, first="2024-03-01", last="2024-03-03").days
    assert [(day.state, day.revision) for day in days] == [("loaded", 1), ("failed", None), ("missing", None)]
    assert desk.do("reload", to="2024-03-03").progress.total == 1
