"""Copy every table from one store to another, of either kind. The tables are whatever the metadata holds."""

import sqlalchemy as sa

from counterfoil.errors import Conflict, Invalid, NotFound
from counterfoil.platform.store.columns import Json, metadata
from counterfoil.platform.store.database import Db

BATCH = 500
"""Few, because a row may hold a whole stored result."""


def copy_tables(source: Db, target: Db, *, leaving: tuple[sa.Table, ...]) -> int:
    """Returns the number of rows."""
    return sum(_copy_table(source, target, table) for table in metadata.sorted_tables if table not in leaving)


def require_filled(db: Db) -> None:
    """A mistyped home is created on first use, and a copy of it would pass for the real one."""
    if _is_empty(db):
        raise NotFound("empty_store", "this home's store is empty; check COUNTERFOIL_HOME")


def require_empty(db: Db, step: str) -> None:
    if not _is_empty(db):
        raise Conflict("store_not_empty", f"the target store is already in use, and is never overwritten; {step}")


def _is_empty(db: Db) -> bool:
    return not any(db.scalar(sa.select(sa.exists().select_from(table))) for table in metadata.sorted_tables)


def _copy_table(source: Db, target: Db, table: sa.Table) -> int:
    # JSON stays text: receipts and hashes cover its bytes, which parsing and writing it again could change.
    columns = (sa.column(each.name, sa.Text if isinstance(each.type, Json) else each.type) for each in table.c)
    plain = sa.table(table.name, *columns)
    # Ids sort by age, so a row that refers to its own table comes after the row that it names.
    in_order = plain.select().order_by(*(plain.c[key.name] for key in table.primary_key))
    count = 0
    with source.execute(in_order.execution_options(yield_per=BATCH)) as rows:
        for batch in rows.mappings().partitions():
            try:
                target.execute(plain.insert(), list(map(dict, batch)))
            except (sa.exc.DataError, sa.exc.IntegrityError) as error:
                cause = str(error.orig).partition("\n")[0]
                message = f"a row of {table.name} cannot be copied ({cause}), so nothing was; run `counterfoil audit`"
                raise Invalid("uncopyable_row", message) from None
            count += len(batch)
    if target.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
        target.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
    return count
