"""Archive artifacts and remove sources."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("artifacts", sa.Column("archived", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("reports", sa.Column("allowances", sa.Text()))
    op.add_column("sources", sa.Column("removed_at", sa.DateTime(timezone=True)))
