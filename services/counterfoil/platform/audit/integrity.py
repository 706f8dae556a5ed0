"""Rules on single rows: each can be read, points at rows that exist, and has the hash that it states."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.artifacts.tables import drafts, reports, revisions
from counterfoil.platform.audit.models import Fault
from counterfoil.platform.audit.scan import each, fault, keys, lacks, scan
from counterfoil.platform.catalog.tables import documents, table_versions
from counterfoil.platform.catalog.versions import with_keys
from counterfoil.platform.commands.tables import snapshots
from counterfoil.platform.metrics.tables import metric_definitions
from counterfoil.platform.receipts import is_intact, receipts
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.columns import Json, metadata, sha256
from counterfoil.platform.store.database import Db

HASHED_TEXTS = revisions.c.text, drafts.c.text, snapshots.c.content, documents.c.text, metric_definitions.c.definition


def values_can_be_read(db: Db) -> Iterator[Fault]:
    for table in metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, Json):
                for row in scan(db, keys(table).add_columns(stored_text(column).label("stored"))):
                    try:
                        column.type.process_result_value(row.stored, db.dialect)
                    except ValueError:
                        yield fault(table, row, f"its {column.name} cannot be read")


def references_hold(db: Db) -> Iterator[Fault]:
    """SQLite's own shell does not enforce foreign keys."""
    for table in metadata.tables.values():
        for reference in table.foreign_key_constraints:
            parent = reference.referred_table.alias()
            given = sa.and_(*(key.parent.is_not(None) for key in reference.elements))
            missing = lacks(*(parent.c[key.column.name] == key.parent for key in reference.elements))
            yield from each(db, table, given & missing, f"its {' and '.join(reference.column_keys)} does not exist")


def texts_have_their_hashes(db: Db) -> Iterator[Fault]:
    for text in HASHED_TEXTS:
        table = text.table
        for row in scan(db, keys(table).add_columns(text.label("stored"), table.c.sha256.label("stated"))):
            if not isinstance(row.stored, str) or sha256(row.stored) != row.stated:
                yield fault(table, row, f"its {text.name} does not have the hash {row.stated}")


def definitions_have_their_hashes(db: Db) -> Iterator[Fault]:
    for row in scan(db, sa.select(table_versions, stored_text(table_versions.c.definition).label("stored"))):
        if (
            sha256(row.stored) != row.sha256
            or with_keys(row.without_declared_keys or row.definition, row.declared_keys) != row.definition
        ):
            yield fault(table_versions, row, f"its definition does not have the hash {row.sha256}")


def reports_have_their_hashes(db: Db) -> Iterator[Fault]:
    report, plan, evidence = map(stored_text, reports.c["report", "plan", "evidence"])
    for row in scan(db, keys(reports).add_columns((report + plan + evidence).label("stored"), reports.c.sha256)):
        if sha256(str(row.stored)) != row.sha256:
            yield fault(reports, row, f"it does not have the hash {row.sha256}")


def receipts_are_sealed(db: Db) -> Iterator[Fault]:
    for row in scan(db, receipts.select()):
        if not is_intact(row):
            yield fault(receipts, row, "it was changed after it was sealed")


RULES = (
    values_can_be_read,
    references_hold,
    texts_have_their_hashes,
    definitions_have_their_hashes,
    reports_have_their_hashes,
    receipts_are_sealed,
)
