import sqlalchemy as sa

from counterfoil.platform.store.columns import metadata, required

mask_keys = sa.Table(
    "mask_keys",
    metadata,
    sa.Column("source", sa.ForeignKey("sources.name"), primary_key=True),
    required("key", sa.Text),
)
"""The secret of each source's hash masks. It opens no connection, and every process must hash alike."""
