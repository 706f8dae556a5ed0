"""Serve the application on a socket."""

import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from counterfoil.bootstrap import Platform
from counterfoil.errors import Unavailable
from counterfoil.interfaces.api.app import create_app, create_worker_app

REQUEST_GRACE_SECONDS = 10
IDLE_SECONDS = 75
"""This is longer than clients and proxies keep a connection, because a request sent while we close one is lost."""


class Server:
    def __init__(self, platform: Platform, host: str = "127.0.0.1", port: int = 0, *, api: bool = True) -> None:
        """Without `api` it is a worker, which answers only /health and /metrics."""
        self._socket = _listen(host, port)
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{self._socket.getsockname()[1]}"
        if api:
            _introduce(platform, self.url)
        app = create_app(platform) if api else create_worker_app(platform)
        config = uvicorn.Config(
            app,
            log_level="warning",
            lifespan="on",
            timeout_graceful_shutdown=REQUEST_GRACE_SECONDS,
            timeout_keep_alive=IDLE_SECONDS,
        )
        self._server = _Uvicorn(config, platform)

    def run(self) -> None:
        """Serve until SIGINT or SIGTERM. Uvicorn raises the signal again once it has stopped, which must not end the
        process."""
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, self._stop)
        self._server.run([self._socket])
        if not self._server.started:
            raise _not_started()

    @contextmanager
    def in_background(self) -> Iterator[None]:
        thread = threading.Thread(target=self._server.run, args=([self._socket],), daemon=True)
        thread.start()
        while not self._server.started:
            if not thread.is_alive():
                raise _not_started()
            time.sleep(0.01)
        try:
            yield
        finally:
            self._stop()
            thread.join()

    def _stop(self, *_: object) -> None:
        self._server.should_exit = True


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, platform: Platform) -> None:
        super().__init__(config)
        self._signals = platform.signals

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """A request with `?wait=` would be cut off, and its caller would never learn the id of what was accepted."""
        self._signals.end_waits()
        await super().shutdown(sockets)


def _introduce(platform: Platform, url: str) -> None:
    """The first start creates an admin. The local command line finds its token and this address in the home."""
    if admin := platform.accounts.first_admin():
        platform.home.save_admin_token(admin.token)
    platform.home.server_url.write_text(url + "\n")


def _not_started() -> Unavailable:
    return Unavailable("not_started", "the server could not start; see the log above")


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        fault = f"cannot listen on {host}:{port} ({str(error.strerror).partition(' (')[0]})"
        raise Unavailable("cannot_listen", f"{fault}; stop any server that is there, or try --port") from None
    # Accepted connections inherit this. Without it each response waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
