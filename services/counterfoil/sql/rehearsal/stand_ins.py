"""What a rehearsal reads in place of a table or view that the warehouse does not have in that shape yet."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from counterfoil.sql.ddl.render import quote_name, quote_path
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.schema.model import TableChange, combined
from counterfoil.sql.schema.sameness import same_type
from counterfoil.sql.tables import Column, Table

StandIns = Mapping[str, str | None]
"""By a table's name, SQL for its rows: a private table, or a query in brackets. None marks a changed view."""


def stand_ins_for(pending: Iterable[TableChange], dialect: Dialect) -> dict[str, str | None]:
    """A new table has none, because it has no rows until a load has been run into a copy of it."""
    found: dict[str, str | None] = {}
    for change in combined(pending):
        if change.after and change.after.kind == "view":
            found[change.name] = None
        elif change.before and change.after:
            outputs = ", ".join(
                f"{_value(change, column, dialect)} AS {quote_name(column.name, dialect)}"
                for column in change.after.columns
            )
            real = quote_path((*change.before.namespace, change.before.name), dialect)
            found[change.name] = f"(SELECT {outputs} FROM {real})"
    return found


def without_real_sequences(table: Table, assigned: set[str], dialect: Dialect) -> Table:
    """For a copy that is made from a definition. It must neither use a real sequence nor number from 1 again."""
    if dialect in ("mysql", "sqlite"):  # These go on from the highest number that the copy holds.
        return table
    numbered = {column.name for column in table.columns if _is_numbered(column)}
    plain = (
        replace(column, type=_plain_type(column), default=None, identity=False, nullable=True)
        if column.name in numbered
        else column
        for column in table.columns
    )
    unfilled = numbered - assigned
    return replace(
        table,
        columns=tuple(plain),
        primary_key=table.primary_key if unfilled.isdisjoint(table.primary_key) else (),
        unique_keys=tuple(key for key in table.unique_keys if unfilled.isdisjoint(key)),
    )


def _value(change: TableChange, column: Column, dialect: Dialect) -> str:
    """What the rows that the table already holds will have in one column."""
    assert change.before
    old = next((each for each in change.before.columns if each.name == change.origins.get(column.name)), None)
    if old:
        value = quote_name(old.name, dialect)
    else:
        value = "ROW_NUMBER() OVER ()" if _is_numbered(column) else column.default or "NULL"
    is_typed = old is not None and same_type(old.type, column.type, dialect)
    # MySQL and SQLite convert a value when it is used, and cannot cast to every type.
    if is_typed or not column.type or dialect in ("mysql", "sqlite"):
        return value
    return f"CAST({value} AS {_plain_type(column)})"


def _is_numbered(column: Column) -> bool:
    return column.identity or "nextval" in (column.default or "").lower()


def _plain_type(column: Column) -> str:
    return "bigint" if "serial" in column.type.lower() else column.type
