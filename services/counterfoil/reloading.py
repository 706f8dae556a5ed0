"""A value read from files, and read again when one of them changes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

import structlog

from counterfoil.errors import CounterfoilError

T = TypeVar("T")

log = structlog.get_logger()


class Reloading(Generic[T]):
    """A fault at the first reading is raised. A later one is logged and kept, and the last good value stays in use."""

    def __init__(self, files: Callable[[], Sequence[Path]], read: Callable[[], T]) -> None:
        self._files = files
        self._read = read
        self._loaded: tuple[object, T] | None = None
        self.fault: str | None = None

    def __call__(self) -> T:
        state = [(path, _modified(path)) for path in self._files()]
        if self._loaded is None:
            self._loaded = state, self._read()
        elif self._loaded[0] != state:
            try:
                self.fault, self._loaded = None, (state, self._read())
            except CounterfoilError as error:
                log.error("change_ignored", reason=error.message)
                self.fault, self._loaded = error.message, (state, self._loaded[1])
        return self._loaded[1]


def _modified(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
