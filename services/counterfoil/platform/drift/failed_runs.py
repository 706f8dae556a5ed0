"""What a model is told of a failed run.

The request stays with the revision, for everyone who sees that. So it holds no stored value, whatever the source lets
a model see.
"""

from collections.abc import Iterator

from counterfoil.errors import Conflict, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.drift.history import Setting
from counterfoil.platform.jobs.models import EMBEDDED
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.runs.errors import without_values
from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import first_record
from counterfoil.wording import counted


def failed_run(db: Db, actor: Actor, job: JobRecord, run_id: str | None) -> RunRecord | None:
    """The run that was named or else the job's last, if that failed. Whoever has a mask on its tables sees no run."""
    own = runs.select().filter_by(job=job.name).where(runs.c.created_at >= job.created_at)
    ended = own.filter_by(id=run_id) if run_id else own.where(runs.c.ended_at.is_not(None))
    run = first_record(db, RunRecord, ended.order_by(runs.c.id.desc()).limit(1))
    if not actor.sees_whole(job.source, job.tables):
        run = None
    if run_id and run is None:
        raise NotFound("unknown_run", f"{job.name} has no run {run_id}; see `counterfoil job runs {job.name}`")
    if run and run.status == "failed":
        return run
    if run_id and run:
        raise Conflict("not_failed", f"this run's status is {run.status}; choose one that failed")
    return None


def describe_run(db: Db, job: JobRecord, run: RunRecord, setting: Setting) -> Iterator[str]:
    which = "" if run.sha256 in (None, job.sha256) else ", which ran an earlier revision,"
    failure = f"Its run for {run.bizdate or 'an unknown day'}{which} failed"
    error = run.error or "its scheduler gave no cause"
    if run.error and (run.tries or run.scheduler != EMBEDDED):
        sql = stored_revision(db, job.artifact, job.revision).sql
        error = without_values(error, sql, [*_names(setting), *(each.name for each in run.expectations)])
    yield f"{failure}. This is the error, with … for whatever could be a stored value:\n{error}"
    if unmet := [each for each in run.expectations if each.status != "passed"]:
        lines = (f"- {each.name}: {each.status}, with {counted(each.failing_rows, 'failing row')}" for each in unmet)
        yield "\n".join(["Its expectations that did not pass:", *lines])


def _names(setting: Setting) -> Iterator[str]:
    """Those of the job's own tables. The requester need not be granted the tables behind a view."""
    for change in (*setting.own.values(), *([setting.target[1]] if setting.target else [])):
        for table in filter(None, [change.old, change.new]):
            yield from (table.qualified_name, *(f"{column.name} {column.type}" for column in table.columns))
