"""What Counterfoil itself left on an outside scheduler is never taken for someone else's edit."""

from dataclasses import replace

from counterfoil.connectors.schedulers.scheduler import CannotTell
from tests.platform.publishing.test_outside import create, drift, outside

__all__ = ["outside"]


def test_an_interrupted_overwrite_that_took_effect_is_named_and_can_be_finished(desk, outside, monkeypatch):
    def publish_unheard(job):
        publish(job)
        raise CannotTell("it has not loaded the file")

    create(desk)
    publish = outside.publish
    with monkeypatch.context() as patch:
        patch.setattr(outside, "publish", publish_unheard)
        interrupted = desk.approve(desk.request("overwrite", cron="0 3 * * *"))
    job = desk.author.jobs.read_back(desk.job)
    assert (interrupted.status, drift(job)) == ("unknown", ["overwrite_unfinished"])
    assert interrupted.id in job.drift[0].message

    placed = outside.job
    outside.job = replace(placed, fingerprint="0" * 64)
    assert drift(desk.author.jobs.read_back(desk.job)) == ["edited_outside"]

    outside.job = placed
    assert desk.do("overwrite", cron="0 3 * * *").status == "succeeded"
    assert drift(desk.author.jobs.read_back(desk.job)) == []


def test_a_job_that_an_earlier_version_placed_works_and_an_unchanged_overwrite_renews_it(desk, outside):
    create(desk)
    outside.job = replace(outside.job, origin="outdated")
    assert [desk.do(action).status for action in ("start", "run", "stop")] == ["succeeded"] * 3
    assert drift(desk.author.jobs.read_back(desk.job)) == ["outdated"]

    assert desk.do("overwrite").status == "succeeded"
    assert (outside.job.origin, drift(desk.author.jobs.read_back(desk.job))) == ("ours", [])
