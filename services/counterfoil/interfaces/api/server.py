"""Serve the application on a socket."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from counterfoil.bootstrap import Platform
from counterfoil.errors import Unavailable
from counterfoil.interfaces.api.app import create_app


class Server:
    def __init__(self, platform: Platform, host: str = "127.0.0.1", port: int = 0) -> None:
        """The first start creates an admin. The local command line finds its token and this address in the home."""
        self._socket = _listen(host, port)
        reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{self._socket.getsockname()[1]}"
        if admin := platform.accounts.first_admin():
            platform.home.save_admin_token(admin.token)
        platform.home.server_url.write_text(self.url + "\n")
        config = uvicorn.Config(create_app(platform), log_level="warning", lifespan="on", timeout_graceful_shutdown=3)
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until SIGINT or SIGTERM."""
        self._server.run([self._socket])

    @contextmanager
    def in_background(self) -> Iterator[None]:
        thread = threading.Thread(target=self.run, daemon=True)
        thread.start()
        while not self._server.started:
            if not thread.is_alive():
                raise Unavailable("not_started", "the server could not start; see the log above")
            time.sleep(0.01)
        try:
            yield
        finally:
            self._server.should_exit = True
            thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Unavailable("cannot_listen", f"cannot listen on {host}:{port} ({error.strerror}); try --port") from None
    # Accepted connections inherit this. Without it each response waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
