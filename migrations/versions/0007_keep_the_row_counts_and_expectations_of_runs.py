"""Keep a run's row counts and expectations."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    with op.batch_alter_table("runs", schema=None) as batch_op:
        batch_op.add_column(sa.Column("inserted", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("updated", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("deleted", sa.BigInteger(), nullable=True))
        batch_op.add_column(sa.Column("expectations", sa.Text(), server_default="[]", nullable=False))
