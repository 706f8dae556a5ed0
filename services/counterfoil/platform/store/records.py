"""Read rows as typed records. A record is a frozen dataclass whose fields are the columns that the query selects."""

from collections.abc import Callable
from typing import TypeVar

import sqlalchemy as sa

from counterfoil.platform.store.database import Db

T = TypeVar("T")


def one_record(db: Db, record: Callable[..., T], query: sa.Executable) -> T:
    return record(**db.execute(query).one()._asdict())


def first_record(db: Db, record: Callable[..., T], query: sa.Executable) -> T | None:
    row = db.execute(query).first()
    return record(**row._asdict()) if row else None


def all_records(db: Db, record: Callable[..., T], query: sa.Executable) -> list[T]:
    return [record(**row._asdict()) for row in db.execute(query)]
