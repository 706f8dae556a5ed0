import sqlalchemy as sa

from counterfoil.connectors.schedulers.scheduler import JobDefinition
from counterfoil.platform.publishing.models import CallTerms, Concern, NewOperation, ReadBack, Review, Settings, Terms
from counterfoil.platform.store.canonical import Canonical
from counterfoil.platform.store.columns import Json, Moment, created_at, metadata, required
from counterfoil.sql.findings import Finding

TERMS = Canonical(Terms | CallTerms)

operations = sa.Table(
    "operations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("action", sa.Text),
    sa.Column("job", sa.Text),
    sa.Column("source", sa.ForeignKey("sources.name")),
    sa.Column("artifact", sa.ForeignKey("artifacts.id")),
    sa.Column("revision", sa.Integer),
    sa.Column("sha256", sa.Text),
    sa.Column("report_id", sa.ForeignKey("reports.id")),
    # A call has these instead of a source, a revision, a request and a review.
    sa.Column("toolset", sa.Text),
    sa.Column("tool", sa.Text),
    sa.Column("answer", sa.Text),
    # Those of the revision and, for an overwrite, of the one that it replaces. They decide who sees it.
    required("tables", Json(tuple[str, ...])),
    required("requester", sa.ForeignKey("users.name")),
    required("role", sa.Text),
    required("by_agent", sa.Boolean),
    sa.Column("command", sa.ForeignKey("commands.id"), index=True),
    sa.Column("attempt", sa.ForeignKey("attempts.id")),
    # With its defaults filled in, so that planning it again gives the same terms unless something has changed.
    sa.Column("request", Json(NewOperation)),
    required("terms", TERMS),
    required("digest", sa.Text),
    sa.Column("review", Json(Review)),
    required("concerns", Json(tuple[Concern, ...]), default=()),
    required("needs_approval", sa.Boolean),
    required("had_other_approver", sa.Boolean),
    required("status", sa.Text, index=True),
    sa.Column("reason", sa.Text),
    required("steps_done", sa.Integer, default=0),
    # How far a backfill has come, and how often it was resumed after a run. Their sum numbers its next run.
    required("runs_done", sa.Integer, default=0),
    required("runs_repeated", sa.Integer, default=0),
    sa.Column("waiting_for", Json(tuple[str, ...])),
    sa.Column("waiting_since", Moment),
    sa.Column("retry_at", Moment, index=True),  # Set while an approved operation waits for its warehouse.
    sa.Column("cancelled_by", sa.ForeignKey("users.name")),
    sa.Column("read_back", Json(ReadBack)),
    created_at(),
    required("expires_at", Moment),
    sa.Column("began_at", Moment),
    sa.Column("ended_at", Moment),
    sa.Index(None, "job", "id"),
)
"""A succeeded one has an `operation` receipt, whose evidence is its `read_back`. A call's has its answer's hash."""

confirmations = sa.Table(
    "confirmations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("artifact", sa.ForeignKey("artifacts.id")),
    required("revision", sa.Integer),
    required("code", sa.Text),
    required("fingerprint", sa.Text),
    required("table_versions", Json(dict[str, str])),
    required("user", sa.ForeignKey("users.name")),
    created_at(),
    sa.Index(None, "artifact", "fingerprint"),
)

approvals = sa.Table(
    "approvals",
    metadata,
    sa.Column("operation", sa.ForeignKey("operations.id"), primary_key=True),
    required("approver", sa.ForeignKey("users.name")),
    required("decision", sa.Text),
    required("digest", sa.Text),
    required("own", sa.Boolean),
    sa.Column("comment", sa.Text),
    created_at(),
    sa.Column("used_at", Moment),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("scheduler", sa.Text),
    required("source", sa.ForeignKey("sources.name")),
    required("artifact", sa.ForeignKey("artifacts.id")),
    required("revision", sa.Integer),
    required("sha256", sa.Text),
    required("report_id", sa.ForeignKey("reports.id")),  # The one that it was published on.
    required("settings", Json(Settings)),
    required("fingerprint", sa.Text),
    required("reads", Json(tuple[str, ...])),
    required("writes", Json(tuple[str, ...])),
    required("author", sa.ForeignKey("users.name")),
    # The last create, overwrite or start. While the job is started, its ticks run under this operation.
    required("operation", sa.ForeignKey("operations.id")),
    required("owner", sa.ForeignKey("users.name")),
    required("started", sa.Boolean),
    required("retired", sa.Boolean),
    # The zone that its SQL runs in. It is NULL for a job that was published when the warehouse still chose the zone.
    sa.Column("sql_timezone", sa.Text),
    # Whether another zone than the job's changes its result. It is NULL until that has been checked.
    sa.Column("zone_drift", Json(tuple[Finding, ...])),
    # These three are what the scheduler last said.
    required("paused", sa.Boolean),
    required("drift", Json(tuple[Finding, ...])),
    required("read_at", Moment, index=True),
    created_at(),
)

runs = sa.Table(
    "runs",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("job", sa.ForeignKey("jobs.name")),
    required("scheduler", sa.Text),
    required("remote_id", sa.Text),
    sa.Column("operation", sa.ForeignKey("operations.id"), index=True),
    required("status", sa.Text, index=True),
    sa.Column("sha256", sa.Text),
    sa.Column("bizdate", sa.Date),
    sa.Column("tick", Moment),
    sa.Column("waiting_for", Json(tuple[str, ...])),
    # The sources against whose `concurrent_runs` it counts while the embedded scheduler runs it.
    sa.Column("sources", Json(tuple[str, ...])),
    required("tries", sa.Integer, default=0),
    sa.Column("rows", sa.BigInteger),
    sa.Column("error", sa.Text),
    created_at(),
    sa.Column("started_at", Moment),
    sa.Column("ended_at", Moment),
    sa.UniqueConstraint("job", "scheduler", "remote_id"),
    sa.Index(None, "operation", "remote_id"),
    sa.Index(None, "job", "bizdate"),
    sa.Index(None, "job", "id"),
)
"""An ended one has a `run` receipt, whose evidence is its status. An apply's has no job."""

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
