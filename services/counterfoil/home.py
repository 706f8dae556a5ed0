"""The folder that holds all state."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

DEFAULT_PORT = 8400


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
