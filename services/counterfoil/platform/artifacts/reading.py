"""Read artifacts back. One is visible to its author, and to anyone granted all its tables.

A report holds data, so it has a stricter rule of its own.
"""

import sqlalchemy as sa

from counterfoil.checks.examples.model import Example
from counterfoil.checks.report import Report, Verdict
from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.artifacts.tables import artifacts, examples, reports, revisions
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.reports.sharing import may_read
from counterfoil.platform.store.database import Db, Row
from counterfoil.platform.store.paging import page_rows
from counterfoil.platform.store.prepared import Prepared
from counterfoil.sql.plan import Plan

ARTIFACTS = sa.select(artifacts, revisions.c.kind, revisions.c.sha256).join_from(
    artifacts, revisions, (revisions.c.artifact == artifacts.c.id) & (revisions.c.revision == artifacts.c.revision)
)
_ARTIFACT = Prepared(ARTIFACTS.where(artifacts.c.id == sa.bindparam("id")))
_REPORTED = (
    sa.select(revisions, artifacts.c.source, artifacts.c.name, reports.c.id.label("report_id"))
    .add_columns(reports.c.report, reports.c.plan, reports.c.evidence)
    .select_from(reports.join(revisions).join(artifacts))
)
_BY_REPORT = Prepared(_REPORTED.where(reports.c.id == sa.bindparam("id")))
_NEWEST_FIRST = _REPORTED.where(
    reports.c.artifact == sa.bindparam("id"), reports.c.revision == sa.bindparam("number")
).order_by(reports.c.id.desc())
_BY_NUMBER = Prepared(_NEWEST_FIRST.limit(1))
_ACCEPTED = Prepared(
    sa.select(examples.c.id, examples.c.example)
    .where(examples.c.artifact == sa.bindparam("id"), examples.c.status == "accepted")
    .order_by(examples.c.id)
)


def visible_artifact(db: Db, actor: Actor, artifact_id: str) -> Artifact:
    row = _ARTIFACT.first(db, {"id": artifact_id})
    if row and (actor.name == row.author or if_readable(db, actor, row)):
        return Artifact.model_validate(row)
    raise NotFound("unknown_artifact", f"there is no artifact {artifact_id}; search with `counterfoil artifact list`")


def visible_revision(db: Db, actor: Actor, artifact_id: str, number: int | None = None) -> Revision:
    """The newest, unless a number is given."""
    artifact = visible_artifact(db, actor, artifact_id)
    if (number := number or artifact.revision) <= artifact.revision:
        revision = stored_revision(db, artifact_id, number)
        if revision.kind == "report":
            if may_read(db, actor, artifact, revision):
                return revision
            raise NotFound(
                "unknown_revision", f"revision {number} of {artifact.name} is not yours to see; ask an admin"
            )
        if actor.name in (artifact.author, revision.author) or actor.sees_all(
            artifact.source, revision.evidence.tables
        ):
            return _with_readable_report(db, actor, revision)
    raise NotFound("unknown_revision", f"{artifact.name} has no revision {number}; its newest is {artifact.revision}")


def _with_readable_report(db: Db, actor: Actor, newest: Revision) -> Revision:
    """A report and its plan tell of their tables' columns, which an author may not be granted."""
    granted = actor.granted(newest.source)
    if all(map(granted, newest.evidence.table_versions)):
        return newest
    for row in db.execute(_NEWEST_FIRST, {"id": newest.artifact, "number": newest.revision}).all():
        if all(map(granted, row.evidence.table_versions)):
            return Revision.model_validate(row)
    withheld = Verdict("unchecked", "it uses tables that you are not granted")
    report = Report(dict.fromkeys(newest.report.levels, withheld), ())
    return newest.model_copy(update={"report": report, "plan": Plan()})


def waiting_revisions(db: Db, source: str) -> list[Revision]:
    """The newest revision of each artifact that proposes a table, or was checked against a proposal."""
    rows = db.execute(artifacts.select().where(artifacts.c.source == source, artifacts.c.awaits_tables)).all()
    return [stored_revision(db, row.id, row.revision) for row in rows]


def stored_revision(db: Db, artifact_id: str, number: int) -> Revision:
    return Revision.model_validate(_BY_NUMBER.one(db, {"id": artifact_id, "number": number}))


def reported_revision(db: Db, report_id: str) -> Revision:
    """A revision with one particular report, such as the one that a receipt names."""
    return Revision.model_validate(_BY_REPORT.one(db, {"id": report_id}))


def accepted_examples(db: Db, artifact_id: str) -> dict[str, Example]:
    return {row.id: row.example for row in _ACCEPTED.all(db, {"id": artifact_id})}


def search_artifacts(db: Db, actor: Actor, query: str, source: str | None, paging: Paging) -> Page[Artifact]:
    """Newest first, those that hold every word of the query in their name, SQL or request."""
    matching = ARTIFACTS.where(artifacts.c.source == source) if source else ARTIFACTS
    texts = artifacts.c.name, revisions.c.sql, sa.type_coerce(revisions.c.provenance, sa.Text)
    for word in query.split()[:20]:
        matching = matching.where(sa.or_(*(text.icontains(word, autoescape=True) for text in texts)))
    return page_rows(db, matching, artifacts.c.id, paging, lambda row: if_readable(db, actor, row))


def if_readable(db: Db, actor: Actor, row: Row) -> Artifact | None:
    """An artifact of any kind, if the actor may read its newest revision."""
    if row.kind != "report":
        return if_visible(actor, row)
    artifact = Artifact.model_validate(row)
    return artifact if may_read(db, actor, artifact, stored_revision(db, row.id, row.revision)) else None


def if_visible(actor: Actor, row: Row) -> Artifact | None:
    """For what deals only in SQL: never a report."""
    visible = row.kind != "report" and (actor.name == row.author or actor.sees_all(row.source, row.tables))
    return Artifact.model_validate(row) if visible else None
