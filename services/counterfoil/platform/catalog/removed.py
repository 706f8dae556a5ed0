"""A removed source keeps all its rows under a name such as `shop@removed-1`, so that a later `shop` starts empty.

Text that is hashed, such as an operation's terms, keeps the name that the source had when it was written.
"""

import re
from datetime import datetime

import sqlalchemy as sa

from counterfoil.platform.catalog.tables import sources
from counterfoil.platform.store.database import Db

_MARK = "@removed-"
_SUFFIX = re.compile(rf"{_MARK}\d+$")


def original_name(name: str) -> str:
    """The name that a source had in use. That of a source which is not removed is returned as it is."""
    return _SUFFIX.sub("", name)


def next_removed_name(db: Db, name: str) -> str:
    return f"{name}{_MARK}{len(_removals(db, name)) + 1}"


def name_today(db: Db, name: str, then: datetime) -> str:
    """The name in the store of the source that had this name then."""
    return next((removed for removed, at in _removals(db, name) if at > then), name)


def _removals(db: Db, name: str) -> list[tuple[str, datetime]]:
    """Oldest first."""
    removed = sa.select(sources.c.name, sources.c.removed_at).where(sources.c.removed_at.is_not(None))
    rows = db.execute(removed.order_by(sources.c.removed_at))
    return [(row.name, row.removed_at) for row in rows if original_name(row.name) == name]
