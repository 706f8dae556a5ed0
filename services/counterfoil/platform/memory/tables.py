import sqlalchemy as sa

from counterfoil.platform.memory.models import Status
from counterfoil.platform.store.columns import Json, created_at, metadata, one_of, required

memories = sa.Table(
    "memories",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    required("current", sa.Boolean),
    required("source", sa.ForeignKey("sources.name"), index=True),
    required("status", sa.Text),
    required("text", sa.Text),
    required("question", sa.Text),
    required("tables", Json(list[str])),
    required("sha256", sa.Text),
    required("shared", sa.Boolean),
    required("author", sa.ForeignKey("users.name")),
    required("changed_by", sa.ForeignKey("users.name")),
    sa.Column("command", sa.ForeignKey("commands.id"), index=True),
    created_at(),
    one_of("status", Status),
)
"""Each edit, acceptance and retirement adds a version. `sha256` covers its standing and its content.
It is `shared` from when an approver first accepts it. Until then it steers no agent but its author's."""
