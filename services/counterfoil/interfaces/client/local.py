"""Find the server of this machine's home, which `counterfoil serve &` may have started only a moment ago."""

import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

from counterfoil.home import Home

LAUNCH_SECONDS = 2
"""A server that was launched together with this process has this long to say that it is starting."""


def await_server(home: Home) -> None:
    patience = time.monotonic() + LAUNCH_SECONDS
    while home.is_starting() or (time.monotonic() < patience and not _listens(saved(home.server_url))):
        time.sleep(0.05)


def saved(path: Path) -> str | None:
    return path.read_text().strip() if path.is_file() else None


def _listens(url: str | None) -> bool:
    if not url:
        return False
    address = urlsplit(url)
    try:
        with socket.create_connection((address.hostname, address.port or 80), LAUNCH_SECONDS):
            return True
    except OSError:
        return False
