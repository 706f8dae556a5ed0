import sqlalchemy as sa

from counterfoil.platform.store.columns import metadata, required

failures = sa.Table(
    "failures",
    metadata,
    sa.Column("attempt", sa.ForeignKey("attempts.id"), primary_key=True),
    required("user", sa.ForeignKey("users.name")),
    required("day", sa.Date, index=True),
    required("model", sa.Text),
    required("reason", sa.Text),
)
"""`reason` is a code. An attempt's own reason can quote its private conversation, which admins may not read."""
