import sqlalchemy as sa

from counterfoil.platform.store.columns import Json, metadata, required
from counterfoil.sql.findings import Finding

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
