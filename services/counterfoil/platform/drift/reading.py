"""A job's drift, as one actor may see it."""

from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.drift.tables import rechecks
from counterfoil.platform.store.database import Db, Row
from counterfoil.sql.findings import Finding

WITHHELD = "a definition that it relies on has changed, in a table that you are not granted"
_FINDINGS = sa.select(rechecks.c.findings).where(
    rechecks.c.job == sa.bindparam("job"), rechecks.c.report_id == sa.bindparam("report_id")
)


def with_table_drift(db: Db, actor: Actor, job: Row) -> dict[str, Any]:
    """The job's fields, with what its zone and changed definitions did to it after what its scheduler said."""
    zone_drift = () if job.retired else job.zone_drift or ()
    return {**job._asdict(), "drift": (*job.drift, *zone_drift, *table_drift(db, actor, job))}


def table_drift(db: Db, actor: Actor, job: Row) -> tuple[Finding, ...]:
    found = None if job.retired else db.scalar(_FINDINGS, {"job": job.name, "report_id": job.report_id})
    # A job's author goes on seeing it after losing a grant.
    if found and not actor.sees_all(job.source, (*job.reads, *job.writes)):
        return tuple(dict.fromkeys(map(withheld, found)))
    return found or ()


def has_shifted_columns(db: Db, job: Row) -> bool:
    """Its SQL would still run, and would put values into the wrong columns."""
    found = db.scalar(_FINDINGS, {"job": job.name, "report_id": job.report_id})
    return any(finding.code == "columns_shifted" for finding in found or ())


def withheld(finding: Finding, message: str = WITHHELD) -> Finding:
    return replace(finding, message=message, suggestion=None, concerns="")
