"""The artifacts that define a table, and the jobs that load it. A change to the table is a revision of those."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.reading import (
    UNARCHIVED,
    ArtifactRecord,
    is_visible_sql,
    stored_artifact,
    stored_revision,
)
from counterfoil.platform.artifacts.tables import artifacts, revisions
from counterfoil.platform.jobs.reading import sees_job
from counterfoil.platform.jobs.tables import JobRecord, jobs
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records
from counterfoil.sql.tables import Table

MOST_LISTED = 10


def work_on(db: Db, actor: Actor, source: str, tables: Sequence[Table]) -> Iterator[str]:
    """One line for each, for the model."""
    if not tables:
        return

    def names_one(column: sa.ColumnElement[object]) -> sa.ColumnElement[bool]:
        return sa.or_(*(stored_text(column).contains(f'{table.name}"', autoescape=True) for table in tables))

    def among(written: Sequence[str]) -> str:
        return ", ".join(each.qualified_name for each in tables if {each.qualified_name, each.name} & set(written))

    loading = jobs.select().filter_by(source=source, retired=False).where(names_one(jobs.c.writes))
    for job in all_records(db, JobRecord, loading.order_by(jobs.c.name).limit(MOST_LISTED)):
        if sees_job(actor, job) and (loaded := among(job.writes)):
            load = stored_artifact(db, job.artifact).name
            yield f"{loaded} is loaded by the artifact {load}, live as the job {job.name}."
    defining = UNARCHIVED.where(artifacts.c.source == source, revisions.c.kind == "ddl", names_one(artifacts.c.tables))
    defining = defining.where(revisions.c.text.icontains("create")).order_by(artifacts.c.updated_at.desc())
    for artifact in all_records(db, ArtifactRecord, defining.limit(MOST_LISTED)):
        written = stored_revision(db, artifact.id, artifact.revision).evidence.writes
        if is_visible_sql(db, actor, artifact) and (defined := among(written)):
            yield f"{defined} is defined by the artifact {artifact.name}. To change it, edit its CREATE there."
