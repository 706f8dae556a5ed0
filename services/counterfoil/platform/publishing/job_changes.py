"""Bring the store's record of a job in line with a step that was read back."""

from collections.abc import Sequence

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RemoteJob
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.notifications import notices
from counterfoil.platform.publishing.drift import HEADLINES, drift_of
from counterfoil.platform.publishing.ledger import Ledger
from counterfoil.platform.publishing.models import Step
from counterfoil.platform.publishing.tables import jobs
from counterfoil.platform.store.columns import now, upsert
from counterfoil.platform.store.database import Db, Row
from counterfoil.sql.findings import Finding


def record_change(db: Db, ledger: Ledger, operation: Row, step: Step, remote: RemoteJob | None) -> None:
    name, allowed_by = operation.terms.job, {"operation": operation.id, "owner": operation.requester}
    this_job = jobs.update().filter_by(name=name)
    if step.kind == "publish" and remote:
        _place(db, operation, remote, allowed_by)
    elif step.kind == "start":
        db.execute(this_job.values(started=True, **allowed_by))
    elif step.kind in ("pause", "remove"):
        db.execute(this_job.values(started=False, retired=step.kind == "remove"))
    else:
        return
    record_seen(db, ledger, db.execute(jobs.select().filter_by(name=name)).one(), remote)


def record_seen(db: Db, ledger: Ledger, job: Row, remote: RemoteJob | None, also: Sequence[Finding] = ()) -> None:
    drift = (*drift_of(job, remote), *also)
    seen = {"paused": remote is None or remote.paused, "drift": drift, "read_at": now()}
    db.execute(jobs.update().filter_by(name=job.name).values(seen))
    for code in sorted({finding.code for finding in drift} - {finding.code for finding in job.drift}):
        ledger.notify(db, notices.job_changed(source=job.source, job=job.name, change=HEADLINES[code]))
    ledger.void_outdated(db, job.name, remote.remote_hash if remote else None)


def _place(db: Db, operation: Row, remote: RemoteJob, allowed_by: dict[str, str]) -> None:
    terms = operation.terms
    evidence = reported_revision(db, operation.report_id).evidence
    placed = {
        **terms.model_dump(include={"scheduler", "source", "artifact", "revision", "sha256"}),
        **allowed_by,
        "report_id": operation.report_id,
        "settings": terms.settings,
        "fingerprint": remote.fingerprint,
        "reads": evidence.reads,
        "writes": evidence.writes,
        "author": operation.requester,
        "retired": False,
        "sql_timezone": terms.settings.timezone,
        "zone_drift": None,
    }
    # Only a start lets ticks run. An overwrite leaves that as it was, unless it took over a job that was running.
    first = {
        "started": terms.action == "overwrite" and not remote.paused,
        "paused": True,
        "drift": (),
        "read_at": now(),
    }
    insert = upsert(db, jobs).values(name=terms.job, **placed, **first)
    # Under a retired job's name it is a new job, for which the old one's runs prove nothing.
    since = sa.case((jobs.c.retired, insert.excluded.created_at), else_=jobs.c.created_at)
    db.execute(insert.on_conflict_do_update(index_elements=["name"], set_=placed | {"created_at": since}))
