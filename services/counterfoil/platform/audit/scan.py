"""What every rule of the audit is made of."""

from collections.abc import Callable, Iterator
from typing import Any

import sqlalchemy as sa

from counterfoil.platform.audit.models import Fault
from counterfoil.platform.store.database import Db, Row

Rule = Callable[[Db], Iterator[Fault]]


def scan(db: Db, query: sa.Select[*tuple[Any, ...]]) -> Iterator[Row]:
    """A few rows at a time, so that the size of the store does not matter."""
    with db.execute(query.execution_options(yield_per=100)) as rows:
        yield from rows


def keys(table: sa.Table) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(*table.primary_key).select_from(table)


def fault(table: sa.Table, row: Row, message: str) -> Fault:
    key = ", ".join(str(row._mapping[column]) for column in table.primary_key)
    return Fault(subject=f"{table.name}[{key}]", message=message)


def each(db: Db, table: sa.Table, condition: sa.ColumnElement[bool], message: str) -> Iterator[Fault]:
    """A fault for each row that meets the condition."""
    return (fault(table, row, message) for row in scan(db, keys(table).where(condition)))


def lacks(*conditions: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    return ~sa.exists().where(*conditions)
