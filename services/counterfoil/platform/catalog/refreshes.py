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


class Refreshes:
    def __init__(self, store: Store, config: Callable[[], Config], definitions: Definitions) -> None:
        self._store = store
        self._config = config
        self._definitions = definitions

    def refresh_due_sources(self) -> None:
        for name, config in self._config().sources.items():
            if config.refresh_minutes and self._claim(name, timedelta(minutes=config.refresh_minutes)):
                try:
                    self._definitions.refresh_unattended(name)
                except CounterfoilError as error:
                    log.warning("source_unread", source=name, reason=error.message)

    def _claim(self, name: str, interval: timedelta) -> bool:
        """True for one worker in each interval."""
        last = sources.c.refreshed_at
        due = (sources.c.name == name) & (last.is_(None) | (last <= now() - interval))
        with self._store.read() as db:
            if db.scalar(sa.select(sources.c.name).where(due)) is None:
                return False
        with self._store.write() as db:
            return db.execute(sources.update().where(due).values(refreshed_at=now())).rowcount == 1
