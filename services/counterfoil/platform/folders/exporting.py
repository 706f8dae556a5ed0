"""The jobs, declared keys and examples of a source, as far as one person may see them."""

from collections import defaultdict
from contextlib import suppress

import sqlalchemy as sa

from counterfoil.checks.examples.model import Example
from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.reading import UNARCHIVED, ArtifactRecord, is_visible_sql
from counterfoil.platform.artifacts.tables import artifacts, examples
from counterfoil.platform.catalog.models import DeclaredKeys
from counterfoil.platform.catalog.tables import table_versions
from counterfoil.platform.folders.conflicts import released_settings
from counterfoil.platform.folders.job_names import name_in_folder
from counterfoil.platform.folders.models import ExportedJob, ExportedWork
from counterfoil.platform.jobs.reading import sees_job
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.planning import Planning
from counterfoil.platform.operations.releasing.future import Future
from counterfoil.platform.operations.releasing.members import Member, chained
from counterfoil.platform.operations.releasing.models import ReleasedJob
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records


def exported_work(planning: Planning, source: str) -> ExportedWork:
    actor, catalog = planning.actor, planning.catalog(source)
    with planning.store.read() as db:
        seen = [job for job in Chains(db, actor).live.values() if sees_job(actor, job)]
    own, others = [job for job in seen if job.source == source], [job for job in seen if job.source != source]
    derived: dict[str, tuple[str, ...]] = {}
    with suppress(Conflict):  # Jobs that read each other's tables must each say what they wait for.
        members = chained(planning, source, [*map(_without_after, own)], others, Future(catalog), is_exact=True)
        derived = {member.name: member.settings.after for member in members}
    with planning.store.read() as db:
        jobs = [
            ExportedJob(
                name=name_in_folder(job),
                artifact=job.artifact,
                scheduler=job.scheduler,
                started=job.started,
                settings=job.settings,
                derives_after=derived.get(job.name) == job.settings.after,
                released=released_settings(db, job.name),
            )
            for job in own
        ]
        declared = sa.select(*table_versions.c["key", "declared_keys"]).filter_by(source=source, current=True)
        granted = actor.granted_within(source)
        keys = {name: keys for name, keys in db.execute(declared) if keys != DeclaredKeys() and granted(name)}
        tested = _examples(db, planning, source)
    return ExportedWork(timezone=planning.config.publishing.timezone, jobs=tuple(jobs), keys=keys, examples=tested)


def _without_after(job: JobRecord) -> Member:
    return Member(ReleasedJob(job=job.name), job, None, job.scheduler, job.settings.model_copy(update={"after": ()}))


def _examples(db: Db, planning: Planning, source: str) -> dict[str, tuple[Example, ...]]:
    accepted = examples.select().filter_by(status="accepted").order_by(examples.c.id)
    tested = UNARCHIVED.where(
        artifacts.c.source == source, artifacts.c.id.in_(accepted.with_only_columns(examples.c.artifact).order_by(None))
    )
    visible = [each.id for each in all_records(db, ArtifactRecord, tested) if is_visible_sql(db, planning.actor, each)]
    found = defaultdict[str, tuple[Example, ...]](tuple)
    for row in db.execute(accepted.where(examples.c.artifact.in_(visible))):
        found[row.artifact] += (row.example,)
    return found
