import sqlalchemy as sa

from counterfoil.platform.store.columns import Json, created_at, metadata, required

metric_definitions = sa.Table(
    "metric_definitions",
    metadata,
    sa.Column("source", sa.ForeignKey("sources.name"), primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    required("current", sa.Boolean),
    required("definition", sa.Text),
    required("sha256", sa.Text),
    required("tables", Json(list[str])),
    required("author", sa.Text),
    created_at(),
)
"""Metrics, dimensions and joins, as JSON. Old versions stay, because receipts name them.
`tables` follows the definitions that this one is computed from, so it may change within a version."""

metric_registries = sa.Table(
    "metric_registries",
    metadata,
    sa.Column("source", sa.ForeignKey("sources.name"), primary_key=True),
    required("revision", sa.Text),
)
"""`revision` is new after every change, so one row tells a process whether what it holds is still current."""
