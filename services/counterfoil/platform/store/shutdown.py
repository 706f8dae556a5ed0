"""How far a worker's stop has come, for the work that it runs."""

from dataclasses import dataclass, field
from threading import Event


@dataclass(frozen=True)
class Shutdown:
    begun: Event = field(default_factory=Event)
    """Nothing more should be started."""
    overdue: Event = field(default_factory=Event)
    """The grace has passed, so what is still running should cancel itself."""

    def clear(self) -> None:
        self.begun.clear()
        self.overdue.clear()
