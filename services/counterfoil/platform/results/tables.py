import sqlalchemy as sa

from counterfoil.platform.store.columns import created_at, metadata, required

results = sa.Table(
    "results",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    required("source", sa.ForeignKey("sources.name")),
    required("user", sa.ForeignKey("users.name")),
    sa.Column("attempt", sa.ForeignKey("attempts.id"), index=True),
    required("name", sa.Text),
    required("row_count", sa.Integer),
    required("size", sa.Integer),
    required("truncated", sa.Boolean),
    required("sha256", sa.Text),
    created_at(),
    required("origin", sa.Text),
    required("reach", sa.Text),
    required("rows", sa.Text),
    sa.Index(None, "user", "id"),
)
"""Never updated. The last three columns are JSON, and `sha256` is of their text, one after the other."""
