"""The jobs that are not retired, each with its SQL and the evidence that it was published on."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Evidence
from counterfoil.platform.artifacts.tables import reports, revisions
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.store.database import Db
from counterfoil.sql.sync.definition import Sync
from counterfoil.sql.table_ref import TableRef

_PUBLISHED = (
    sa.select(jobs.c.name, jobs.c.source, jobs.c.report_id, jobs.c.settings, revisions.c.kind, revisions.c.text)
    .add_columns(reports.c.evidence, reports.c.created_at)
    .join_from(jobs, reports, reports.c.id == jobs.c.report_id)
    .join(revisions, (revisions.c.artifact == jobs.c.artifact) & (revisions.c.revision == jobs.c.revision))
    .where(~jobs.c.retired)
    .order_by(jobs.c.name)
)


@dataclass(frozen=True, slots=True)
class Published:
    name: str
    source: str
    report_id: str
    settings: Settings
    kind: str
    sql: str
    evidence: Evidence
    checked_at: datetime

    @property
    def tables(self) -> tuple[str, ...]:
        return self.evidence.tables or ()

    @property
    def sync(self) -> Sync | None:
        return handler_of(self).sync(self.sql)

    @property
    def target(self) -> str | None:
        """A sync's second source."""
        return TableRef.parse(self.evidence.writes[0]).source if handler_of(self).loads_other_source else None


def published_jobs(db: Db, *conditions: sa.ColumnElement[bool]) -> list[Published]:
    return [Published(*row) for row in db.execute(_PUBLISHED.where(*conditions))]
