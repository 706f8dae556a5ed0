"""Hold statuses, outcomes, roles and origins to the values that the code knows."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_ROLES = ("viewer", "author", "approver", "admin")
_CHOICES = {
    "users": {"role": _ROLES},
    "tokens": {"role": _ROLES},
    "table_versions": {"origin": ("dump", "live", "accepted", "applied", "file")},
    "commands": {"role": _ROLES},
    "attempts": {
        "status": ("queued", "running", "waiting", "succeeded", "failed", "cancelled"),
        "outcome": ("delivered", "answered", "operated"),
    },
    "memories": {"status": ("proposed", "accepted", "retired")},
    "webhook_notifications": {"status": ("pending", "delivered", "failed")},
    "inspections": {"role": _ROLES},
    "inspection_runs": {
        "status": ("queued", "running", "waiting", "normal", "anomalous", "unjudged", "delivered", "failed")
    },
}


def upgrade() -> None:
    for name, columns in _CHOICES.items():
        with op.batch_alter_table(name) as table:
            for column, choices in columns.items():
                table.create_check_constraint(op.f(f"ck_{name}_{column}"), sa.column(column).in_(choices))
