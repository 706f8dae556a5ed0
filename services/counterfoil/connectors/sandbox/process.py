"""Feed a process and collect what it writes, within a time and a size."""

import os
import selectors
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

CHUNK = 1 << 16


@dataclass(frozen=True)
class Ending:
    answer: bytes
    printed: bytes
    exceeded: Literal["time", "output"] | None


def converse(command: list[str], request: bytes, seconds: float, most_bytes: int) -> Ending:
    """Pipes are the only way in and out, so the process shares no folder in which to leave a link."""
    deadline, pipe = time.monotonic() + seconds, subprocess.PIPE
    answer, printed, unsent = bytearray(), bytearray(), memoryview(request)
    exceeded: Literal["time", "output"] | None = None
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env={}, start_new_session=True) as process,
        selectors.DefaultSelector() as pipes,
    ):
        assert process.stdin and process.stdout and process.stderr
        try:
            os.set_blocking(process.stdin.fileno(), False)
            pipes.register(process.stdin, selectors.EVENT_WRITE)
            pipes.register(process.stdout, selectors.EVENT_READ, answer)
            pipes.register(process.stderr, selectors.EVENT_READ, printed)
            while pipes.get_map() and not exceeded:
                for key, _ in pipes.select(deadline - time.monotonic()):
                    if key.data is None:
                        unsent = _send(key.fd, unsent)
                    else:
                        key.data.extend(received := os.read(key.fd, CHUNK))
                    if not (unsent if key.data is None else received):
                        pipes.unregister(key.fileobj)
                if time.monotonic() > deadline:
                    exceeded = "time"
                elif len(answer) + len(printed) > most_bytes:
                    exceeded = "output"
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    return Ending(bytes(answer), bytes(printed), exceeded)


def _send(descriptor: int, unsent: memoryview) -> memoryview:
    with suppress(BrokenPipeError):
        return unsent[os.write(descriptor, unsent[:CHUNK]) :]
    return unsent[:0]
