"""A night on call on each real scheduler, with rows in PostgreSQL."""

from counterfoil.platform.audit.record import verify_record
from tests.connectors.schedulers.test_contract import team

__all__ = ["team"]
GOOD = "DELETE FROM marks WHERE day = '${bizdate}'; INSERT INTO marks (day, mark) VALUES ('${bizdate}', 'good')"


def test_a_bad_job_is_held_rolled_back_handed_over_and_started_again(team):
    team.define("CREATE TABLE marks (day date, mark text);")
    team.create(GOOD, cron="0 2 29 2 *")
    team.author.artifacts.revise(team.revision.artifact, 1, sql=GOOD.replace("good", "bad"))
    for action, fields in ("overwrite", {"revision": 2}), ("start", {}), ("run", {"bizdate": "2024-03-01"}):
        assert team.do(action, **fields).reason is None

    assert (team.do("hold").status, team.state().paused) == ("succeeded", True)
    assert team.sql("SELECT mark FROM marks") == [("bad",)]
    assert team.do("rollback").reason is None
    assert team.sql("SELECT mark FROM marks") == [("good",)]

    team.admin.access.set_group(team.source, [team.author.name, team.approver.name])
    assert (team.do("transfer", owner=team.source).reason, team.do("start", missed=True).reason) == (None, None)
    assert team.admin.access.change_user(team.author.name, enabled=False).stops == []
    job = team.approver.jobs.read_back(team.job)
    assert (job.revision, job.paused, job.owner, job.drift) == (1, False, team.source, ())
    assert verify_record(team.approver.records.job(team.job))[1] == []
    team.admin.access.change_user(team.author.name, enabled=True)
