from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.platform.store.columns import Json, Moment, metadata, required
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import Lookup

embedded_jobs = sa.Table(
    "embedded_jobs",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("definition", Json(JobDefinition)),
    required("fingerprint", sa.Text),
    required("paused", sa.Boolean),
    sa.Column("next_tick", Moment, index=True),
)
"""What the embedded scheduler holds. It is read back like any other scheduler, and never trusted to match `jobs`."""


@dataclass(frozen=True)
class HeldJob:
    name: str
    definition: JobDefinition
    fingerprint: str
    paused: bool
    next_tick: datetime | None


_BY_NAME = Lookup(HeldJob, embedded_jobs, "name")


def held_job(db: Db, name: str) -> HeldJob | None:
    return _BY_NAME.find(db, name)
