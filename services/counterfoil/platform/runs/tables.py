from dataclasses import dataclass
from datetime import date, datetime

import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import RemoteRun, RunStatus
from counterfoil.platform.runs.models import UNFINISHED_RUN
from counterfoil.platform.store.columns import Json, Moment, created_at, metadata, one_of, required
from counterfoil.sql.expectations.results import ExpectationResult

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("job", sa.ForeignKey("jobs.name")),
    required("scheduler", sa.Text),
    required("remote_id", sa.Text),
    sa.Column("operation", sa.ForeignKey("operations.id"), index=True),
    required("status", sa.Text),
    sa.Column("sha256", sa.Text),
    sa.Column("bizdate", sa.Date),
    sa.Column("tick", Moment),
    sa.Column("waiting_for", Json(tuple[str, ...])),
    sa.Column("sources", Json(tuple[str, ...])),
    required("tries", sa.Integer, default=0),
    sa.Column("rows", sa.BigInteger),
    sa.Column("inserted", sa.BigInteger),
    sa.Column("updated", sa.BigInteger),
    sa.Column("deleted", sa.BigInteger),
    required("expectations", Json(tuple[ExpectationResult, ...]), server_default="[]"),
    sa.Column("error", sa.Text),
    created_at(),
    sa.Column("started_at", Moment),
    sa.Column("ended_at", Moment),
    one_of("status", RunStatus),
    sa.UniqueConstraint("job", "scheduler", "remote_id"),
    sa.Index(None, "operation", "remote_id"),
    sa.Index(None, "job", "bizdate"),
    sa.Index(None, "job", "id"),
    sa.Index(None, "status", "ended_at"),
)
"""A run that has ended has a `run` receipt, whose evidence is its status."""


@dataclass(frozen=True)
class RunRecord:
    id: str
    job: str | None
    """None for the run of an apply."""
    scheduler: str
    remote_id: str
    """The id by which its scheduler knows it."""
    operation: str | None
    """The operation that allowed it. None if an outside scheduler ran it unasked."""
    status: RunStatus
    sha256: str | None
    bizdate: date | None
    tick: datetime | None
    waiting_for: tuple[str, ...] | None
    sources: tuple[str, ...] | None
    """The sources against whose `concurrent_runs` it counts while the embedded scheduler runs it."""
    tries: int
    rows: int | None
    inserted: int | None
    updated: int | None
    deleted: int | None
    expectations: tuple[ExpectationResult, ...]
    error: str | None
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None

    @property
    def has_ended(self) -> bool:
        return self.status not in UNFINISHED_RUN

    @property
    def was_requested(self) -> bool:
        """Whether its operation asked for this very run. Otherwise it is a tick."""
        return self.operation is not None and self.remote_id.startswith(self.operation)

    def as_remote(self) -> RemoteRun:
        return RemoteRun(
            id=self.remote_id,
            status=self.status,
            sha256=self.sha256,
            bizdate=self.bizdate,
            started_at=self.started_at,
            ended_at=self.ended_at,
            rows=self.rows,
            error=self.error,
        )
