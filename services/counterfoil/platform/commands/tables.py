import sqlalchemy as sa

from counterfoil.harness.teams.layout import Checkpoint
from counterfoil.platform.commands.models import Acknowledgement, Happening, MetricCommand, Reference
from counterfoil.platform.store.columns import Json, created_at, metadata, required

USAGE = {
    "model_calls": sa.Integer,
    "input_tokens": sa.BigInteger,
    "output_tokens": sa.BigInteger,
    "cached_tokens": sa.BigInteger,
    "cost": sa.Double,
}

conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("user", sa.ForeignKey("users.name")),
    sa.Column("source", sa.ForeignKey("sources.name")),
    required("title", sa.Text),
    created_at(),
    sa.Index(None, "user", "id"),
)

artifact_names = sa.Table(
    "artifact_names",
    metadata,
    sa.Column("conversation", sa.ForeignKey("conversations.id"), primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    required("artifact", sa.ForeignKey("artifacts.id")),
)

snapshots = sa.Table(
    "snapshots",
    metadata,
    sa.Column("sha256", sa.Text, primary_key=True),
    required("content", sa.Text),
)

commands = sa.Table(
    "commands",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("conversation", sa.ForeignKey("conversations.id")),
    required("user", sa.ForeignKey("users.name")),
    required("role", sa.Text),
    sa.Column("source", sa.ForeignKey("sources.name")),
    required("text", sa.Text),
    required("contract", sa.Text),
    required("agent", sa.Text),
    sa.Column("metric_command", Json(MetricCommand)),
    sa.Column("revise", Json(Reference)),
    required("checkpoints", Json(tuple[Checkpoint, ...])),
    required("tools", Json(tuple[str, ...]), default=()),
    required("attempt", sa.Text),
    # Rises whenever the command changes hands. A worker commits only while it is the one that the worker took.
    required("epoch", sa.Integer, default=0),
    required("last_event", sa.Integer, default=0),
    created_at(),
    sa.Index(None, "conversation", "id"),
    sa.Index(None, "user", "id"),
)

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("command", sa.ForeignKey("commands.id"), index=True),
    required("user", sa.ForeignKey("users.name")),
    required("snapshot", sa.ForeignKey("snapshots.sha256")),
    required("status", sa.Text),
    sa.Column("outcome", sa.Text),
    sa.Column("reason", sa.Text),
    sa.Column("summary", sa.Text),
    required("delivered", Json(list[str]), default=list),
    required("acknowledged", Json(list[Acknowledgement]), default=list),
    required("warnings", Json(list[str]), default=list),
    required("step", sa.Text, default=""),
    sa.Column("model", sa.Text),
    sa.Column("trace", sa.Text),  # The W3C traceparent of the request that queued it, if traces are on.
    *(required(name, kind, default=0) for name, kind in USAGE.items()),
    created_at(),
    sa.Index(None, "user", "status"),
)
"""`delivered` holds report ids, each of which is the evidence of one of the attempt's save receipts.
`step` is the step of a team that last parked it, and `model` the one that answered last."""

spending = sa.Table(
    "spending",
    metadata,
    sa.Column("user", sa.ForeignKey("users.name"), primary_key=True),
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("model", sa.Text, primary_key=True),
    *(required(name, kind, default=0) for name, kind in USAGE.items()),
)
"""Days are in UTC."""

events = sa.Table(
    "events",
    metadata,
    sa.Column("command", sa.ForeignKey("commands.id"), primary_key=True),
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    required("attempt", sa.ForeignKey("attempts.id")),
    required("step", sa.Text),
    required("type", sa.Text),
    required("data", Json(Happening)),
    created_at(),
)
