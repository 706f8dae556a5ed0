from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from counterfoil.platform.access.roles import Role
from counterfoil.platform.accounts.owners import Owner
from counterfoil.platform.jobs.models import Held, Settings
from counterfoil.platform.store.columns import Json, Moment, created_at, metadata, one_of, required
from counterfoil.sql.findings import Finding
from counterfoil.sql.plan import DayDependence

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("scheduler", sa.Text),
    required("source", sa.ForeignKey("sources.name")),
    required("artifact", sa.ForeignKey("artifacts.id")),
    required("revision", sa.Integer),
    required("sha256", sa.Text),
    required("report_id", sa.ForeignKey("reports.id")),
    required("settings", Json(Settings)),
    required("fingerprint", sa.Text),
    required("reads", Json(tuple[str, ...])),
    required("writes", Json(tuple[str, ...])),
    required("day_dependence", Json(DayDependence), server_default="{}"),
    required("author", sa.ForeignKey("users.name")),
    required("operation", sa.ForeignKey("operations.id")),
    required("owner", sa.ForeignKey("users.name")),
    required("owner_role", sa.Text),
    sa.Column("owning_group", sa.ForeignKey("groups.name")),
    required("started", sa.Boolean),
    sa.Column("held", Json(Held)),
    required("retired", sa.Boolean),
    sa.Column("sql_timezone", sa.Text),
    sa.Column("zone_drift", Json(tuple[Finding, ...])),
    required("paused", sa.Boolean),
    required("drift", Json(tuple[Finding, ...])),
    required("read_at", Moment, index=True),
    created_at(),
    one_of("owner_role", Role),
    sa.CheckConstraint("NOT (started AND retired)", name="retired_is_not_started"),
)


@dataclass(frozen=True)
class JobRecord:
    name: str
    scheduler: str
    source: str
    artifact: str
    revision: int
    sha256: str
    report_id: str
    """The report that it was published on."""
    settings: Settings
    fingerprint: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    day_dependence: DayDependence
    author: str
    operation: str
    """The last create, overwrite or start. While the job is started, its ticks run under this operation."""
    owner: str
    """The user who last published or started it, or to whom it was transferred."""
    owner_role: Role
    """The highest of that user's roles that its ticks may use: the role of the token with which they asked."""
    owning_group: str | None
    started: bool
    """What people approved. `paused` is what the scheduler last said."""
    held: Held | None
    """From a hold until the next start, stop or retirement."""
    retired: bool
    sql_timezone: str | None
    """The zone that its SQL runs in. None for a job that was published when the warehouse still chose the zone."""
    zone_drift: tuple[Finding, ...] | None
    """Whether another zone than the job's changes its result. None until that has been checked."""
    paused: bool
    drift: tuple[Finding, ...]
    """How it differed on its scheduler at `read_at`."""
    read_at: datetime
    created_at: datetime

    @property
    def tables(self) -> tuple[str, ...]:
        return *self.reads, *self.writes

    @property
    def owned_by(self) -> Owner:
        return Owner(self.owner, self.owning_group, self.owner_role)


rechecks = sa.Table(
    "rechecks",
    metadata,
    sa.Column("job", sa.ForeignKey("jobs.name"), primary_key=True),
    required("report_id", sa.ForeignKey("reports.id")),
    required("catalog_revision", sa.Text),
    # These two are of a sync's second source.
    sa.Column("target", sa.ForeignKey("sources.name")),
    sa.Column("target_revision", sa.Text),
    required("findings", Json(tuple[Finding, ...])),
)
"""A job is due whenever its row names another report or catalog than today's, so no crash can lose a recheck."""

deadline_checks = sa.Table(
    "deadline_checks",
    metadata,
    sa.Column("job", sa.ForeignKey("jobs.name"), primary_key=True),
    required("bizdate", sa.Date),
)
"""The last day whose deadline has been checked, so that only one notice tells of it."""

failure_checks = sa.Table(
    "failure_checks",
    metadata,
    sa.Column("job", sa.ForeignKey("jobs.name"), primary_key=True),
    required("ended_at", Moment),
)
"""The end of the last failed run after which the job's tables were read again."""
