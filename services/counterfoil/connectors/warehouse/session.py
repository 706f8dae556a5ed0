"""What a run asks of an engine.

An engine is a module with `connect(url, seconds)`, a context manager that yields a `Session` whose transaction is open.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from counterfoil.sql.zones.zone import Zone

Rollback = Literal["whole", "partial", "unknown"]


@dataclass(frozen=True, slots=True)
class Session:
    connection: Any
    """The driver's own, for a step that sends more than statements."""
    execute: Callable[[str], int]
    """Sends exactly one statement, untouched, and returns how many rows it changed."""
    commit: Callable[[], object]
    cancel: Callable[[], object]
    """Stops the running statement on the server. Called from another thread."""
    is_refusal: Callable[[Exception], bool]
    """Whether the engine itself said no. After any other error, a commit may still have happened."""
    set_zone: Callable[[Zone], object]
    """Makes it the session's time zone, or raises an error that says why the engine cannot."""
    roll_back: Callable[[], Rollback] = lambda: "whole"
    """Most engines undo an open transaction wholly, however its connection ends."""
    is_undoable: Callable[[Sequence[str]], bool] = lambda _: True
    """Whether all that these statements write is undone if the connection is lost before the commit."""
    try_lock: Callable[[str], bool] = lambda _: True
    """Takes the lock of that name until the session ends, unless another has it. A database file has one writer."""
    ping: Callable[[], object] = lambda: None
    """Raises if the connection is already lost."""
