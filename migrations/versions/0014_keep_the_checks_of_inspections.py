"""Keep the checks of an inspection's query."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    with op.batch_alter_table("inspection_runs", schema=None) as batch_op:
        batch_op.add_column(sa.Column("checks", sa.Text(), nullable=True))
