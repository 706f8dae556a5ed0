import sqlalchemy as sa

from counterfoil.platform.store.columns import Moment, metadata, required

lineage_events = sa.Table(
    "lineage_events",
    metadata,
    sa.Column("run", sa.ForeignKey("runs.id"), primary_key=True),
    sa.Column("is_end", sa.Boolean, primary_key=True),
    required("tried_at", Moment, index=True),
    required("delivered", sa.Boolean),
)
"""The start and the end of each recent run, once a worker has tried to send them. Old rows are deleted."""
