"""A folder never undoes a change that was made in Counterfoil and that it has not seen, unless it is told to."""

from counterfoil.errors import Conflict
from counterfoil.platform.folders.reading import ReadFolder
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.operations.planner import Plan
from counterfoil.platform.operations.planning import Examined
from counterfoil.platform.operations.publications import Publications
from counterfoil.platform.operations.reading import acts_on, operations_where
from counterfoil.platform.operations.releasing.blocks import Blocks
from counterfoil.platform.operations.steps import Publish
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.store.database import Db


def require_no_conflict(db: Db, folder: ReadFolder, plan: Plan | None) -> None:
    """A file that is only behind does no harm until it would be released. Raises `Blocked`."""
    blocks = Blocks()
    subjects = {(each.subject.artifact, each.subject.revision) for each in plan.examined} if plan else set()
    for key in folder.drafts:
        outcome = folder.files[key[0]].outcome
        if outcome.status == "conflict" or (outcome.status == "behind" and key in subjects):
            with blocks.about(f"{outcome.name}.sql"):
                raise Conflict("conflict", str(outcome.reason))
    for each in plan.examined if plan else ():
        if each.subject.name in folder.entries and not folder.entries[each.subject.name].overwrite:
            with blocks.about(each.subject.name):
                _require_job_as_seen(db, folder, each)
    blocks.raise_any()


def released_settings(db: Db, job: str) -> Settings | None:
    """Those that a folder last published the job with."""
    releases = operations_where(db, operations.c.action == "release", operations.c.steps_done > 0, acts_on(job))
    for operation in (each for each in reversed(releases) if each.request.get("exact")):
        for step in operation.steps_taken:
            if isinstance(step, Publish) and step.subject.job == job:
                return step.subject.settings
    return None


def _require_job_as_seen(db: Db, folder: ReadFolder, examined: Examined) -> None:
    job, subject = examined.target.job, examined.subject
    if job is None:
        return
    if subject.settings != job.settings:
        released = released_settings(db, job.name)
        seen = {folder.entries[job.name].exported, released and released.digest} - {None}
        if seen and job.settings.digest not in seen:
            cause = "its settings were changed in Counterfoil, and the folder has not seen that"
            raise Conflict("conflict", f"{cause}; export to catch up, or give --overwrite {job.name}")
    if subject.sha256 != job.sha256 and (subject.artifact, subject.revision) not in folder.drafts:
        set_aside = Publications(db, subject.artifact).set_aside(subject)
        if set_aside and set_aside.how == "rolled back" and not set_aside.operation.request.get("exact"):
            how = f"revert or mend the file, or give --overwrite {job.name}"
            raise Conflict("conflict", f"{set_aside.sentence_on(examined.target.revision)}; {how}")
