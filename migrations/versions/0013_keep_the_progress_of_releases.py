"""Keep the progress of releases."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "applied",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("shape", sa.Text(), nullable=False),
        sa.Column("renamed", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["source"], ["sources.name"], name=op.f("fk_applied_source")),
        sa.PrimaryKeyConstraint("source", "sha256", "name", name=op.f("pk_applied")),
    )
    op.create_table(
        "sent_definitions",
        sa.Column("operation", sa.Text(), nullable=False),
        sa.Column("step", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("leaves", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["operation"], ["operations.id"], name=op.f("fk_sent_definitions_operation")),
        sa.PrimaryKeyConstraint("operation", "step", name=op.f("pk_sent_definitions")),
    )
    with op.batch_alter_table("operation_subjects", schema=None) as batch_op:
        batch_op.add_column(sa.Column("review", sa.Text(), nullable=True))

    with op.batch_alter_table("run_progress", schema=None) as batch_op:
        batch_op.add_column(sa.Column("ahead", sa.Text(), server_default="[]", nullable=False))
        batch_op.add_column(sa.Column("repeats", sa.Text(), server_default="{}", nullable=False))
