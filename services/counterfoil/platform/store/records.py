"""Read rows as typed records. A record is a frozen dataclass whose fields are the columns that the query selects."""

from collections.abc import Callable
from typing import Generic, TypeVar

import sqlalchemy as sa

from counterfoil.platform.store.database import Db
from counterfoil.platform.store.prepared import Prepared

T = TypeVar("T")


def one_record(db: Db, record: Callable[..., T], query: sa.Executable) -> T:
    return record(**db.execute(query).one()._asdict())


def first_record(db: Db, record: Callable[..., T], query: sa.Executable) -> T | None:
    row = db.execute(query).first()
    return record(**row._asdict()) if row else None


class Lookup(Generic[T]):
    """Finds a table's one row that has given values in these columns. It is for what each run reads many times."""

    def __init__(self, record: Callable[..., T], table: sa.Table, *columns: str) -> None:
        query = table.select().where(*(table.c[name] == sa.bindparam(name) for name in columns))
        self._record, self._columns = record, columns
        self._plain, self._locking = Prepared(query), Prepared(query.with_for_update(key_share=True))

    def find(self, db: Db, *values: object, lock: bool = False) -> T | None:
        row = (self._locking if lock else self._plain).first(db, dict(zip(self._columns, values, strict=True)))
        return self._record(**row._asdict()) if row else None


def all_records(db: Db, record: Callable[..., T], query: sa.Executable) -> list[T]:
    return [record(**row._asdict()) for row in db.execute(query)]
