"""Lists are paged by key, so a late page costs the same as the first."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Protocol, TypeVar

import sqlalchemy as sa

from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.database import Db, Row


class Versioned(Protocol):
    @property
    def version(self) -> int: ...


T = TypeVar("T")
V = TypeVar("V", bound=Versioned)


def page_of(items: Iterable[tuple[str, T]], paging: Paging) -> Page[T]:
    """The first page of items that come in order, each with its key."""
    found = list(islice(items, paging.limit + 1))
    shown = found[: paging.limit]
    return Page(items=[item for _, item in shown], next=shown[-1][0] if len(found) > len(shown) else None)


def page_of_versions(newest_first: Iterable[V], paging: Paging) -> Page[V]:
    keyed = ((f"{item.version:010}", item) for item in newest_first)
    return page_of(((key, item) for key, item in keyed if not paging.after or key < paging.after), paging)


def page_rows(
    db: Db,
    query: sa.Select[*tuple[Any, ...]],
    key: sa.Column[str],
    paging: Paging,
    view: Callable[[Row], T | None],
    *,
    descending: bool = True,
) -> Page[T]:
    """`view` returns None for a row that the caller may not see."""
    if paging.after:
        query = query.where(key < paging.after if descending else key > paging.after)
    with db.execute(query.order_by(key.desc() if descending else key).execution_options(yield_per=100)) as rows:
        return page_of(((row._mapping[key], item) for row in rows if (item := view(row)) is not None), paging)
