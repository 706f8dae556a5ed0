"""What integrity rules are made of. A feature lists its rules in its `Feature`, and `counterfoil audit` runs them."""

from collections.abc import Callable, Iterator
from typing import Any

import sqlalchemy as sa

from counterfoil.platform.models import View
from counterfoil.platform.receipts import ReceiptKind, receipts
from counterfoil.platform.store.columns import sha256
from counterfoil.platform.store.database import Db, Row


class Fault(View):
    subject: str
    """A table of the store and the key of one row, such as `revisions[art_..., 2]`."""
    message: str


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


def misnumbered(number: sa.Column[int], owned: sa.ColumnElement[bool], last: sa.Column[int]) -> sa.ColumnElement[bool]:
    """Numbers are unique, so `last` of them between 1 and `last`, and no others, leave no gap."""
    count = sa.select(sa.func.count()).select_from(number.table).where(owned).scalar_subquery()
    return (count != last) | sa.exists().where(owned, ~number.between(1, last))


def wrong_hashes(db: Db, text: sa.Column[str]) -> Iterator[Fault]:
    """A fault for each row whose text does not have the hash in its `sha256` column."""
    table = text.table
    for row in scan(db, keys(table).add_columns(text.label("stored"), table.c.sha256.label("stated"))):
        if not isinstance(row.stored, str) or sha256(row.stored) != row.stated:
            yield fault(table, row, f"its {text.name} does not have the hash {row.stated}")


def unknown_reads(db: Db, kind: ReceiptKind, table: sa.Table, message: str) -> Iterator[Fault]:
    """A fault for each receipt of this kind whose hash is that of no row of the table."""
    # These hashes have no index, and only as a join does each database look them up in linear time.
    joined = keys(receipts).outerjoin(table, table.c.sha256 == receipts.c.sha256)
    for row in scan(db, joined.where(receipts.c.kind == kind, table.c.sha256.is_(None))):
        yield fault(receipts, row, message)
