"""Read live sources again, each as often as its `refresh_minutes` says."""

from collections.abc import Callable
from datetime import timedelta

import sqlalchemy as sa
import structlog

from counterfoil.errors import CounterfoilError
from counterfoil.platform.catalog.definitions import Definitions
from counterfoil.platform.catalog.tables import sources
from counterfoil.platform.config import Config
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Store

log = structlog.get_logger()


def refresh_due_sources(store: Store, config: Callable[[], Config], definitions: Definitions) -> None:
    for name, source in config().sources.items():
        if source.refresh_minutes and _claim(store, name, timedelta(minutes=source.refresh_minutes)):
            try:
                definitions.refresh_unattended(name)
            except CounterfoilError as error:
                log.warning("source_unread", source=name, reason=error.message)


def _claim(store: Store, name: str, interval: timedelta) -> bool:
    """True for one worker in each interval."""
    last = sources.c.refreshed_at
    due = (sources.c.name == name) & (last.is_(None) | (last <= now() - interval))
    with store.read() as db:
        if db.scalar(sa.select(sources.c.name).where(due)) is None:
            return False
    with store.write() as db:
        return db.execute(sources.update().where(due).values(refreshed_at=now())).rowcount == 1
