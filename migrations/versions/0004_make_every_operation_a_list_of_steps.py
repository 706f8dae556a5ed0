"""Move what only some operations have into tables of its own. No terms and no digest change."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_MOVED = (
    *("source", "artifact", "revision", "sha256", "report_id", "toolset", "tool", "answer"),
    *("runs_done", "runs_repeated", "waiting_for", "waiting_since"),
)
_OPERATION_STATUSES = (
    *("awaiting_confirmation", "awaiting_approval", "running", "succeeded", "failed"),
    *("unknown", "cancelled", "rejected", "expired", "void"),
)
_RUN_STATUSES = "queued", "running", "succeeded", "failed", "unknown"


def upgrade() -> None:
    _move_subjects()
    _move_progress()
    _move_answers()
    op.add_column("operations", sa.Column("scope", sa.Text()))
    op.execute("UPDATE operations SET scope = COALESCE(source, 'toolset:' || toolset)")
    op.execute("UPDATE operations SET request = COALESCE(request, '{}'), review = COALESCE(review, '{}')")
    # Asking for a run and waiting for it were two steps, and are now one.
    op.execute("UPDATE operations SET steps_done = steps_done - 1 WHERE action IN ('run', 'apply') AND steps_done > 0")
    with op.batch_alter_table("operations") as table:
        for name in _MOVED:
            table.drop_column(name)
        for name in "scope", "request", "review":
            table.alter_column(name, nullable=False)
        table.create_check_constraint(op.f("ck_operations_status"), sa.column("status").in_(_OPERATION_STATUSES))
    with op.batch_alter_table("approvals") as table:
        table.create_check_constraint(op.f("ck_approvals_decision"), "decision IN ('approved', 'rejected')")
    with op.batch_alter_table("runs") as table:
        table.create_check_constraint(op.f("ck_runs_status"), sa.column("status").in_(_RUN_STATUSES))
    with op.batch_alter_table("jobs") as table:
        table.create_check_constraint(op.f("ck_jobs_retired_is_not_started"), "NOT (started AND retired)")


def _move_subjects() -> None:
    subjects = op.create_table(
        "operation_subjects",
        _operation("operation_subjects"),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("job", sa.Text()),
        sa.Column("artifact", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("report_id", sa.Text()),
        sa.ForeignKeyConstraint(["artifact"], ["artifacts.id"], name=op.f("fk_operation_subjects_artifact")),
        sa.ForeignKeyConstraint(["report_id"], ["reports.id"], name=op.f("fk_operation_subjects_report_id")),
        sa.PrimaryKeyConstraint("operation", "position", name=op.f("pk_operation_subjects")),
    )
    op.create_index(op.f("ix_operation_subjects_job"), "operation_subjects", ["job"])
    found = "SELECT id, terms, artifact, revision, sha256, report_id FROM operations WHERE action <> 'call'"
    rows = []
    for operation in op.get_bind().execute(sa.text(found)):
        terms = json.loads(operation.terms)
        first = operation._asdict() | {"job": terms["job"]}
        for position, subject in enumerate([first, *terms["downstream"]]):
            row = {name: subject.get(name) for name in ("job", "artifact", "revision", "sha256", "report_id")}
            rows.append({"operation": operation.id, "position": position, **row})
    op.bulk_insert(subjects, rows)


def _move_progress() -> None:
    op.create_table(
        "run_progress",
        _operation("run_progress"),
        sa.Column("step", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("done", sa.Integer(), nullable=False),
        sa.Column("repeated", sa.Integer(), nullable=False),
        sa.Column("waiting_for", sa.Text()),
        sa.Column("waiting_since", sa.DateTime(timezone=True)),
        sa.CheckConstraint("done >= 0 AND repeated >= 0", name=op.f("ck_run_progress_counts")),
        sa.PrimaryKeyConstraint("operation", "step", name=op.f("pk_run_progress")),
    )
    op.execute(
        "INSERT INTO run_progress SELECT id, 0, runs_done, runs_repeated, waiting_for, waiting_since FROM operations"
        " WHERE action = 'backfill' OR waiting_since IS NOT NULL"
    )


def _move_answers() -> None:
    op.create_table(
        "call_answers",
        _operation("call_answers"),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("operation", name=op.f("pk_call_answers")),
    )
    op.execute("INSERT INTO call_answers SELECT id, answer FROM operations WHERE answer IS NOT NULL")


def _operation(table: str) -> sa.Column[str]:
    reference = sa.ForeignKey("operations.id", name=op.f(f"fk_{table}_operation"))
    return sa.Column("operation", sa.Text(), reference, nullable=False)
