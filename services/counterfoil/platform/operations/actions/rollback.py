"""Restore the revision that was live before, and load again the days that the bad one ran for."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal

from pydantic import Field

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.jobs.days import days_of
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.jobs.spans import spans_of, spelled
from counterfoil.platform.operations.backfills import choose_days, run_days
from counterfoil.platform.operations.planning import Action, Draft, Examined, Planning, label_of
from counterfoil.platform.operations.publications import Publications
from counterfoil.platform.operations.requests import OperationRequest, Repeat
from counterfoil.platform.operations.steps import Publish, RunDays, Subject
from counterfoil.platform.operations.targets import Target, live_job, replaced_job
from counterfoil.platform.store.database import Db
from counterfoil.sql.expectations.model import Guard


class RollbackRequest(OperationRequest):
    action: Literal["rollback"]
    revision: int | None = Field(
        None,
        ge=1,
        lt=2**31,
        title="Revision, if not the one that was live before",
        description="Default: the newest that was not rejected or, for a rollback, the one that was live before.",
    )
    keep_days: bool = Field(
        False, title="Only restore the SQL, and reload no day", description="A rollback then reloads no day."
    )
    repeat: Repeat = False
    ignore_upstream: bool = Field(False, description="Run days without waiting for the jobs in `after`.")
    waive: tuple[Guard, ...] = Field((), max_length=10, description=Settings.model_fields["waive"].description)


def plan(planning: Planning, request: RollbackRequest) -> Draft:
    with planning.store.read() as db:
        target, undone = _restored(db, planning.actor, request)
        days = _days_run_by(db, undone)
    settings = planning.settings_of(target)
    request.require_no_change_to(settings)
    job = planning.examine(target, settings, settings.parameters)

    description = f"Restore {job.label} as {target.name} on {target.scheduler}, and read it back"
    goes_live = job.remote is not None and not job.remote.paused
    restore = Publish(description=description, subject=job.subject, replaces=True, goes_live=goes_live)
    options = {"repeat": request.repeat, "ignore_upstream": request.ignore_upstream}
    reload = None if request.keep_days else run_days(planning, [job], {job.subject.name: days}, **options)
    left = [day for day in days if not (reload and reload.runs(job.subject.name, day))]
    unshown = choose_days(planning, job, left, repeat=request.repeat, rewind=False).days
    if unshown and not request.keep_days:  # The step has only the days that its approver saw.
        cause = f"the bad revision has also run for {spelled(spans_of(unshown))}"
        raise Conflict("days_changed", f"{cause}; request it again")
    if reload:
        reload = reload.model_copy(update={"waive": request.waive})
    return Draft([restore, *filter(None, [reload])], [job], notes=list(_notes(job, left, reload)))


def _restored(db: Db, actor: Actor, request: RollbackRequest) -> tuple[Target, list[Subject]]:
    """The job with the revision to restore, and what the job has been given since."""
    job = live_job(db, actor, request)
    publications = Publications(db, job.artifact)
    if request.revision is None:
        earlier = [each for each in publications.lineage(job.name)[:-1] if request.artifact in (None, each.artifact)]
        if not earlier:
            cause = f"{job.name} has no earlier revision to go back to"
            raise Conflict("no_earlier_revision", f"{cause}; hold it, or overwrite it with one that is mended")
        request = request.model_copy(update=earlier[-1].model_dump(include={"artifact", "revision"}))
    target = replaced_job(db, actor, request)
    undone = [
        each for each in publications.undone_by(job.name, target.revision) if each.sha256 != target.revision.sha256
    ]
    if not undone:
        cause = f"{label_of(target.revision)} is no earlier than what {job.name} runs"
        raise Conflict("no_earlier_revision", f"{cause}; leave out `revision`, or overwrite the job")
    return target, undone


def _days_run_by(db: Db, undone: Sequence[Subject]) -> list[date]:
    """Those whose rows it wrote, and those whose last run it failed or has not finished."""
    hashes = {each.sha256 for each in undone}
    return [
        day
        for day, record in days_of(db, undone[-1].name).items()
        if any(run and run.status != "queued" and run.sha256 in hashes for run in (record.load, *record.runs[-1:]))
    ]


def _notes(job: Examined, left: Sequence[date], reload: RunDays | None) -> Iterator[str]:
    stays = f"What the bad revision wrote for {spelled(spans_of(left))} stays"
    if left and job.only_goes_forward:
        yield f"{stays}: the job keeps a history that cannot go back. Restore its table, then backfill with `rewind`."
    elif left and not job.subject.is_rerunnable:
        yield f"{stays}: a second run would add to it. Delete those rows, and then backfill the days with `repeat`."
    elif left:
        yield f"{stays} until those days are backfilled."
    if reload:
        yield "Jobs that read its tables keep what they made from the bad rows, until a `reload` of their days."
    if tables := sorted(set(job.target.job.writes if job.target.job else ()) - set(job.writes)):
        yield f"The bad revision also wrote {', '.join(tables)}, which this does not mend."
    if job.remote and job.remote.paused:
        yield f"{job.subject.job} stays paused until someone starts it."


ACTION = Action("rollback", "restores its earlier revision, and reloads the days of the bad one", RollbackRequest, plan)
