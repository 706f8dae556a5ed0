"""Keep what rehearsals read."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "rehearsals",
        sa.Column("report_id", sa.Text(), nullable=False),
        sa.Column("tables", sa.Text(), nullable=True),
        sa.Column("protections", sa.Text(), nullable=False),
        sa.Column("with_values", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["report_id"], ["reports.id"], name=op.f("fk_rehearsals_report_id")),
        sa.PrimaryKeyConstraint("report_id", name=op.f("pk_rehearsals")),
    )
