"""Store the text that is hashed, for operations' terms and for table definitions. No hash changes."""

import json

import sqlalchemy as sa
from alembic import op
from pydantic_core import to_json

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("receipts", sa.Column("format", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("table_versions", sa.Column("without_declared_keys", sa.Text(), nullable=True))
    op.add_column("operations", sa.Column("retry_at", sa.DateTime(timezone=True), nullable=True))
    op.create_index("ix_operations_retry_at", "operations", ["retry_at"])
    _respell_terms(op.get_bind())
    _add_declared_keys(op.get_bind())


def _respell_terms(db: sa.Connection) -> None:
    """The digest was of the same JSON, with sorted keys and Python's spacing."""
    operations = sa.table("operations", sa.column("id"), sa.column("terms"))
    for row in db.execute(operations.select()).all():
        terms = json.dumps(json.loads(row.terms), sort_keys=True)
        db.execute(operations.update().filter_by(id=row.id).values(terms=terms))


def _add_declared_keys(db: sa.Connection) -> None:
    """The hash was of the definition with its declared keys, which were stored apart."""
    names = "source", "key", "version", "definition", "declared_keys", "without_declared_keys"
    versions = sa.table("table_versions", *map(sa.column, names))
    has_keys = versions.c.declared_keys != '{"primary_key":[],"unique_keys":[]}'
    for row in db.execute(versions.select().where(has_keys)).all():
        table, declared = json.loads(row.definition), json.loads(row.declared_keys)
        columns = {column["name"] for column in table["columns"]}
        keys = [key for key in (declared["primary_key"], *declared["unique_keys"]) if key and columns.issuperset(key)]
        if not keys:
            continue
        if not table["primary_key"] and declared["primary_key"] in keys:
            table["primary_key"] = declared["primary_key"]
        table["unique_keys"] = list(dict.fromkeys(map(tuple, (*table["unique_keys"], *keys))))
        this_version = versions.update().filter_by(source=row.source, key=row.key, version=row.version)
        db.execute(this_version.values(definition=to_json(table).decode(), without_declared_keys=row.definition))
