"""Gather all that keeps a release from being requested, so that it can be mended in one go."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from counterfoil.errors import Conflict, CounterfoilError, Invalid

MOST_LISTED = 20


class Blocked(Conflict):
    """It has the code and the status of the first cause."""

    def __init__(self, causes: Sequence[CounterfoilError]) -> None:
        self.reasons = tuple(dict.fromkeys(cause.message for cause in causes))
        listed = "".join(f"\n  {reason}" for reason in self.reasons[:MOST_LISTED])
        many = f"{len(self.reasons):,} things block this:{listed}"
        super().__init__(causes[0].code, many if len(self.reasons) > 1 else self.reasons[0])
        self.status = causes[0].status


class Blocks:
    def __init__(self) -> None:
        self._causes: list[CounterfoilError] = []

    @contextmanager
    def about(self, name: str) -> Iterator[None]:
        """A refusal ends only the block. One that is about permission or an outage ends the planning."""
        try:
            yield
        except (Conflict, Invalid) as error:
            message = error.message if error.message.startswith(f"{name} ") else f"{name}: {error.message}"
            self._causes.append(type(error)(error.code, message))

    def raise_any(self) -> None:
        if self._causes:
            raise Blocked(self._causes)
