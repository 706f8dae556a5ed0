"""A private session on an embedded database, held by a child process so that the kernel bounds its time and memory."""

import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, cast

from counterfoil.connectors.children import Child, Pool, end, limit_memory
from counterfoil.connectors.warehouses.child import MEMORY_BYTES
from counterfoil.connectors.warehouses.copies import PrivateSession
from counterfoil.connectors.warehouses.errors import ConnectionFailed, QueryTimedOut, ResultTooLarge, WarehouseError
from counterfoil.sql.tables import Table

Opener = Callable[[], AbstractContextManager[PrivateSession]]

_pool = Pool(__name__)


@contextmanager
def session_in_child(opener: Opener, seconds: float) -> Iterator[PrivateSession]:
    """`opener` is pickled, so it must be a module's function, or a partial of one."""
    child = _pool.borrow()
    session = _ChildSession(child)
    try:
        session.call("open", opener, seconds)
        yield session
        session.call("close")
    except BaseException:
        end(child)
        raise
    _pool.give_back(child)


class _ChildSession(PrivateSession):
    def __init__(self, child: Child) -> None:
        self._child = child

    def call(self, method: str, *arguments: object) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            pickle.dump((method, arguments), self._child.stdin)
            self._child.stdin.flush()
            answer = pickle.load(self._child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            if self._child.wait() == -signal.SIGALRM:
                raise QueryTimedOut() from None
            raise ResultTooLarge("it exhausted the engine") from None
        if isinstance(answer, WarehouseError):
            raise answer
        return answer

    def define(self, sql: str) -> None:
        self.call("define", sql)

    def run(self, sql: str) -> int:
        return int(self.call("run", sql))

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        return cast(Sequence[Sequence[Any]], self.call("fetch", sql))

    def create_copy(self, table: Table, name: str) -> None:
        self.call("create_copy", table, name)

    def rewriting_triggers(self, table: Table) -> list[str]:
        return list(self.call("rewriting_triggers", table))

    def comparable(self, column: str, kind: str) -> str:
        return str(self.call("comparable", column, kind))

    def cancel(self) -> None:
        self._child.send_signal(signal.SIGALRM)


def _serve() -> None:
    """Raises EOFError once its parent closes the pipe."""
    limit_memory(MEMORY_BYTES)
    session = None
    with ExitStack() as opened:
        while True:
            method, arguments = pickle.load(sys.stdin.buffer)
            answer = None
            try:
                if method == "open":
                    opener, seconds = arguments
                    signal.setitimer(signal.ITIMER_REAL, seconds)  # Its signal ends the process.
                    session = opened.enter_context(opener())
                elif method == "close":
                    opened.close()
                    signal.setitimer(signal.ITIMER_REAL, 0)
                else:
                    answer = getattr(session, method)(*arguments)
            except WarehouseError as failure:
                answer = failure
            except MemoryError:
                answer = ResultTooLarge("it ran out of memory")
            except Exception as error:  # Drivers share no base class.
                answer = ConnectionFailed(str(error))
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
