"""One `counterfoil serve` on a port of its own, which a trial halts, kills and starts again."""

import os
import signal
import time
from contextlib import suppress
from datetime import timedelta
from urllib.request import urlopen

import psutil

from tests.forks import processes


class Node:
    def __init__(self, home, port, silence):
        """`silence` is the seconds after which it takes another worker for dead, or None for the usual time."""
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.log = home.path / f"serve-{port}.log"
        self.process = None
        self._point = processes.Array("c", 64, lock=False)
        self._arguments = home.path, port, self.log, silence, self._point

    def start(self):
        self._child = processes.Process(target=_serve, args=self._arguments)
        self._child.start()
        self.process = psutil.Process(self._child.pid)

    def halt_at(self, point):
        """It sends itself SIGSTOP when it next reaches that fault point."""
        self._point.value = point.encode()

    def is_halted(self):
        assert self._child.is_alive(), f"it died unasked:\n{self.log.read_text()[-3000:]}"
        return self.process.status() == psutil.STATUS_STOPPED

    def is_ready(self):
        with suppress(OSError), urlopen(f"{self.url}/health", timeout=10):
            return True
        return False

    def kill(self):
        if self.process:
            self._child.kill()
            self._child.join()
        self.process = None
        self.halt_at("")


def within(seconds, condition):
    """Whether it came true."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _serve(home, port, log, silence, point):
    from counterfoil.interfaces.cli.serve import serve
    from counterfoil.platform.store import fault_points, heartbeat, worker

    def halt_if_asked(name):
        if point.value == name.encode():
            point.value = b""
            signal.raise_signal(signal.SIGSTOP)

    os.setsid()  # A session of its own, like any other server that the tests start.
    fault_points.on_reaching = halt_if_asked
    if silence is not None:
        heartbeat.PRESUMED_DEAD_AFTER = timedelta(seconds=silence)
        worker.POLL_SECONDS["postgresql"] = 2  # Each node queues its own work, and idle polls cost more than a trial.
    with log.open("a") as output:
        os.dup2(output.fileno(), 2)
    os.environ["COUNTERFOIL_HOME"] = str(home)
    serve(port=port)
