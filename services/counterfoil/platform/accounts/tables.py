import sqlalchemy as sa

from counterfoil.platform.access.roles import Role
from counterfoil.platform.store.columns import Json, Moment, created_at, metadata, one_of, required

users = sa.Table(
    "users",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("role", sa.Text),
    required("enabled", sa.Boolean, default=True),
    created_at(),
    one_of("role", Role),
)

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("user", sa.ForeignKey("users.name")),
    required("sha256", sa.Text, unique=True),
    required("role", sa.Text),
    required("agent", sa.Boolean),
    created_at(),
    one_of("role", Role),
    sa.Column("revoked_at", Moment),
)

groups = sa.Table(
    "groups",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    required("members", Json(list[str])),
)

grants = sa.Table(
    "grants",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("subject", sa.Text),
    sa.Column("toolset", sa.Text),
    sa.Column("source", sa.ForeignKey("sources.name")),
    required("tables", Json(list[str])),
    required("write", Json(list[str])),
    required("mask", Json(dict[str, str]), default=dict),
    required("rows", Json(dict[str, str]), default=dict),
    created_at(),
)

access_changes = sa.Table(
    "access_changes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("number", sa.Integer, unique=True),
    required("made_by", sa.Text),
    required("change", sa.Text),
    created_at(),
)
"""Who changed a role, group or grant. The highest number is the policy's revision."""
