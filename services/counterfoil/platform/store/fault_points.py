"""Named moments at which a test may stop the process. Nothing happens at them unless a test sets `on_reaching`."""

from collections.abc import Callable

from counterfoil.platform.store.database import Db, notify_after_commit

on_reaching: Callable[[str], None] | None = None


def fault_point(name: str) -> None:
    if on_reaching:
        on_reaching(name)


def fault_points_around_commit(db: Db, name: str) -> None:
    """Reach one point now, while the transaction holds its locks, and another as soon as it is durable."""
    if on_reaching:
        fault_point(f"before {name}")
        notify_after_commit(db, lambda: fault_point(f"after {name}"))
