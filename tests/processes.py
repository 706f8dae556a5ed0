"""The `counterfoil` command, run as a user runs it."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from tests.servers import free_port

COMMAND = str(Path(sys.executable).with_name("counterfoil"))


def environment(home, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("COUNTERFOIL_")}
    return inherited | {"COUNTERFOIL_HOME": str(home)} | variables


def run(home, *arguments, input="", **variables):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(home, **variables), input=input, capture_output=True, text=True)


@contextmanager
def serving(home, port=None, **variables):
    """A server process, with its address as `url`."""
    port = port or free_port()
    with subprocess.Popen([COMMAND, "serve", "--port", str(port)], env=environment(home, **variables)) as server:
        server.url = f"http://127.0.0.1:{port}"
        try:
            while server.poll() is None:
                with suppress(httpx2.TransportError):
                    httpx2.get(f"{server.url}/health", verify=False).raise_for_status()
                    break
                time.sleep(0.1)
            yield server
        finally:
            server.terminate()
