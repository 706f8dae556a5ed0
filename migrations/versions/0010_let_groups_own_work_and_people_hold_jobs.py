"""Let groups own work and people hold jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("owner_role", sa.Text()))
    op.execute("UPDATE jobs SET owner_role = (SELECT role FROM operations WHERE operations.id = jobs.operation)")
    with op.batch_alter_table("jobs") as table:
        table.alter_column("owner_role", existing_type=sa.Text(), nullable=False)
        is_role = sa.column("owner_role").in_(("viewer", "author", "approver", "admin"))
        table.create_check_constraint(op.f("ck_jobs_owner_role"), is_role)
        table.add_column(sa.Column("owning_group", sa.Text()))
        table.create_foreign_key(op.f("fk_jobs_owning_group"), "groups", ["owning_group"], ["name"])
        table.add_column(sa.Column("held", sa.Text()))

    with op.batch_alter_table("inspections") as table:
        table.add_column(sa.Column("owning_group", sa.Text()))
        table.create_foreign_key(op.f("fk_inspections_owning_group"), "groups", ["owning_group"], ["name"])

    op.add_column("inspection_runs", sa.Column("ran_as", sa.Text()))
    op.execute("UPDATE inspection_runs SET ran_as = (SELECT owner FROM inspections WHERE name = inspection)")
    with op.batch_alter_table("inspection_runs") as table:
        table.create_foreign_key(op.f("fk_inspection_runs_ran_as"), "users", ["ran_as"], ["name"])

    op.create_index(op.f("ix_operation_subjects_artifact"), "operation_subjects", ["artifact"])
