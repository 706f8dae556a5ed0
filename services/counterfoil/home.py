"""The folder that holds all state."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

DEFAULT_PORT = 8400
START_SECONDS = 120
"""A server that has been starting for longer was killed meanwhile."""


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> Self:
        return cls(Path(os.environ.get("COUNTERFOIL_HOME") or "~/.counterfoil").expanduser().resolve())

    @property
    def config(self) -> Path:
        return self.path / "counterfoil.yaml"

    @property
    def files(self) -> Path:
        """Uploaded tables. Machines that share a store share this folder too."""
        return self.path / "files"

    @property
    def admin_token(self) -> Path:
        return self.path / "admin.token"

    @property
    def server_url(self) -> Path:
        """Where the last `serve` listened, for the local command line."""
        return self.path / "server.url"

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def save_admin_token(self, token: str) -> None:
        self.admin_token.touch(mode=0o600)
        self.admin_token.write_text(token + "\n")

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Until a server listens. Meanwhile the local command line waits for it."""
        self.create()
        self._start_mark.touch()
        try:
            yield
        finally:
            self._start_mark.unlink(missing_ok=True)

    def is_starting(self) -> bool:
        try:
            return abs(time.time() - self._start_mark.stat().st_mtime) < START_SECONDS
        except OSError:
            return False

    @property
    def _start_mark(self) -> Path:
        return self.path / "server.starting"
