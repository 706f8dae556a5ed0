"""Read a scheduler's runs back as far as is needed, so that none is lost while Counterfoil is down."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

T = TypeVar("T")
RECENT = 25
MOST_PAGES = 400


def newest_since(
    read_page: Callable[[int], Sequence[T]], time_of: Callable[[T], datetime | None], since: datetime | None
) -> list[T]:
    """Pages hold `RECENT` runs, newest first, and count from 0. The last one that is read reaches back to `since`."""
    runs: list[T] = []
    for number in range(MOST_PAGES):
        runs += (page := read_page(number))
        if since is None or len(page) < RECENT or ((oldest := time_of(page[-1])) and oldest <= since):
            break
    return runs
