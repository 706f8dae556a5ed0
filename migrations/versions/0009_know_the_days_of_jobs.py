"""Know the days of jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "deadline_checks",
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("bizdate", sa.Date(), nullable=False),
        sa.ForeignKeyConstraint(["job"], ["jobs.name"], name=op.f("fk_deadline_checks_job")),
        sa.PrimaryKeyConstraint("job", name=op.f("pk_deadline_checks")),
    )
    op.create_table(
        "failure_checks",
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["job"], ["jobs.name"], name=op.f("fk_failure_checks_job")),
        sa.PrimaryKeyConstraint("job", name=op.f("pk_failure_checks")),
    )
    op.create_table(
        "lineage_events",
        sa.Column("run", sa.Text(), nullable=False),
        sa.Column("is_end", sa.Boolean(), nullable=False),
        sa.Column("tried_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("delivered", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["run"], ["runs.id"], name=op.f("fk_lineage_events_run")),
        sa.PrimaryKeyConstraint("run", "is_end", name=op.f("pk_lineage_events")),
    )
    with op.batch_alter_table("lineage_events", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_lineage_events_tried_at"), ["tried_at"], unique=False)

    with op.batch_alter_table("jobs", schema=None) as batch_op:
        batch_op.add_column(sa.Column("day_dependence", sa.Text(), server_default="{}", nullable=False))

    with op.batch_alter_table("runs", schema=None) as batch_op:
        batch_op.drop_index(batch_op.f("ix_runs_status"))
        batch_op.create_index(batch_op.f("ix_runs_status_ended_at"), ["status", "ended_at"], unique=False)
