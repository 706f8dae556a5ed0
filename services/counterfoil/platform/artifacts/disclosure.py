"""Who sees what of a rehearsal.

A stored report holds only counts, so no journal, notice or export can carry a stored value. The values are kept apart
for a time, and are put back for a reader who could have queried them.
"""

from dataclasses import dataclass, replace
from datetime import timedelta

import sqlalchemy as sa
from pydantic_core import to_json

from counterfoil.checks.data.disclosure import without_values
from counterfoil.checks.report import Report, Verdict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.rehearsing import sees_everything
from counterfoil.platform.artifacts.tables import rehearsals, reports
from counterfoil.platform.config import Config
from counterfoil.platform.store.columns import now, sha256
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.records import first_record

VALUES_KEPT = timedelta(days=30)
_WITHHELD = Report({"data": Verdict("unchecked", "its rehearsal read rows that you may not see")}, ())


@dataclass(frozen=True)
class RowsRead:
    """What a check read of the warehouse's rows."""

    tables: tuple[str, ...] | None
    """None if the SQL calls a function that may have read any table."""
    protections: str
    """A hash of the masks and row filters under which it was found to touch nothing hidden."""
    with_values: Report | None
    """None once the values have been deleted."""

    def is_open_to(self, actor: Actor, source: str) -> bool:
        if self.tables is None:
            return sees_everything(actor, source)
        if not actor.sees_all(source, self.tables):
            return False
        if (shield := actor.shields.get(source)) is None:
            return True
        # A view may have come to read something else than the catalog says.
        has_view = any(map(shield.is_view, self.tables))
        is_whole = actor.sees_whole(source, self.tables) and not has_view
        return is_whole or self.protections == protections_hash(actor, source)


def protections_hash(actor: Actor, source: str) -> str:
    return sha256(to_json(dict(sorted(actor.protections(source).items()))).decode())


def has_read_rows(report: Report) -> bool:
    return report.rehearsal is not None or any(finding.level == "data" for finding in report.findings)


def keep(db: Db, report_id: str, read: RowsRead) -> None:
    db.execute(rehearsals.insert().values(report_id=report_id, **vars(read)))


def for_model(report: Report, source: str, config: Config) -> Report:
    """Takes a report that has its values."""
    if config.rows_to_models(source):
        return report
    return without_values(report, keep="near_values" if config.values_to_models(source) else "nothing")


def as_counted_for(db: Db, actor: Actor, revision: Revision) -> Revision:
    """Even a count tells of rows that a filter hides, so such a reader gets nothing of the `data` level."""
    read = rows_read_by(db, revision.report_id) if has_read_rows(revision.report) else None
    if read is None or read.is_open_to(actor, revision.source):
        return revision
    return _with_data_level(revision, _WITHHELD)


def as_shown_to(db: Db, actor: Actor, config: Config, revision: Revision) -> Revision:
    """The revision with its report's rehearsal, as far as the actor may see it."""
    read = rows_read_by(db, revision.report_id) if has_read_rows(revision.report) else None
    return _shown(actor, config, revision, read) if read else revision


def with_last_rehearsal(db: Db, actor: Actor, config: Config, revision: Revision) -> Revision:
    """Each run adds a report without rehearsing, which must not make the revision's last rehearsal disappear."""
    its_reports = sa.select(reports.c.id).filter_by(artifact=revision.artifact, revision=revision.revision)
    newest = its_reports.join(rehearsals).add_columns(reports.c.report).order_by(reports.c.id.desc()).limit(1)
    if (last := db.execute(newest).first()) and (read := rows_read_by(db, last.id)):
        return _shown(actor, config, _with_data_level(revision, last.report), read)
    return revision


def delete_old_values(store: Store) -> None:
    is_old = rehearsals.c.with_values.is_not(None), rehearsals.c.created_at < now() - VALUES_KEPT
    with store.write() as db:
        db.execute(rehearsals.update().where(*is_old).values(with_values=None))


def _shown(actor: Actor, config: Config, revision: Revision, read: RowsRead) -> Revision:
    if not read.is_open_to(actor, revision.source):
        return _with_data_level(revision, _WITHHELD)
    if read.with_values is None:
        return revision
    shown = for_model(read.with_values, revision.source, config) if actor.agent else read.with_values
    return _with_data_level(revision, shown)


def rows_read_by(db: Db, report_id: str) -> RowsRead | None:
    columns = rehearsals.c["tables", "protections", "with_values"]
    return first_record(db, RowsRead, sa.select(*columns).where(rehearsals.c.report_id == report_id))


def _with_data_level(revision: Revision, other: Report) -> Revision:
    """The revision's own report, with the `data` level of another."""
    own = revision.report
    findings = [finding for finding in own.findings if finding.level != "data"]
    findings += [finding for finding in other.findings if finding.level == "data"]
    findings.sort(key=lambda finding: (finding.line, finding.column))
    report = replace(
        own, levels=own.levels | {"data": other.levels["data"]}, findings=tuple(findings), rehearsal=other.rehearsal
    )
    return revision.model_copy(update={"report": report})
