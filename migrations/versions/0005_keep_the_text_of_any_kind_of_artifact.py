"""Keep the text of any kind of artifact. A report's Markdown was in a column called `sql`. No stored value changes."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.alter_column("revisions", "sql", new_column_name="text")
    op.alter_column("drafts", "sql", new_column_name="text")
