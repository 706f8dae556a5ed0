"""The rules that belong to no feature: each row can be read and points at rows that exist, and receipts are sealed."""

from collections.abc import Iterator

import sqlalchemy as sa

from counterfoil.platform.integrity import Fault, each, fault, keys, lacks, scan
from counterfoil.platform.receipts import is_intact, receipts
from counterfoil.platform.store.canonical import stored_text
from counterfoil.platform.store.columns import Json, metadata
from counterfoil.platform.store.database import Db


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


def receipts_are_sealed(db: Db) -> Iterator[Fault]:
    for row in scan(db, receipts.select()):
        if not is_intact(row):
            yield fault(receipts, row, "it was changed after it was sealed")


RULES = values_can_be_read, references_hold, receipts_are_sealed
