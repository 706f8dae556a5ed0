import sqlalchemy as sa

from counterfoil.platform.store.columns import Moment, metadata, required

profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),  # A hash of everything that decides what its reader may see.
    required("profile", sa.Text),  # JSON, with its values. A row that no longer parses is measured again.
    required("measured_at", Moment, index=True),
)
