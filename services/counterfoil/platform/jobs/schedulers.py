"""The schedulers that jobs may be placed on."""

from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from counterfoil.connectors.schedulers.scheduler import Scheduler
from counterfoil.errors import Invalid
from counterfoil.platform.config import Config
from counterfoil.platform.jobs.models import EMBEDDED


class Embedded(Scheduler, Protocol):
    def resume(self, name: str, since: datetime) -> None:
        """Starts a job that was paused for a moment, and fires the ticks that it has missed since then."""


class Schedulers:
    def __init__(self, config: Callable[[], Config], embedded: Embedded) -> None:
        self._config = config
        self.embedded = embedded

    def get(self, name: str) -> Scheduler:
        """An outside one is connected with today's configuration."""
        if name == EMBEDDED:
            return self.embedded
        configured = self._config().schedulers
        if name not in configured:
            choices = ", ".join([EMBEDDED, *configured])
            raise Invalid("unknown_scheduler", f'counterfoil.yaml has no scheduler "{name}"; choose from {choices}')
        return configured[name].connect()
