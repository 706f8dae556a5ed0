"""What a program is given: a claim to judge, and the finished run."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from counterfoil.harness.transcript import Entry, Usage


@dataclass(frozen=True)
class Receipt:
    """A tool returned. Only the harness writes these."""

    agent: str
    tool: str
    arguments: Mapping[str, Any]
    value: Any


@dataclass(frozen=True)
class Claim:
    """The model says that it is done."""

    summary: str
    receipts: tuple[Receipt, ...]

    def of(self, tool: str) -> list[Receipt]:
        return [receipt for receipt in self.receipts if receipt.tool == tool]


@dataclass(frozen=True)
class Run(Claim):
    """The claim that was accepted."""

    usage: Usage
    warnings: tuple[str, ...]
    steps: Mapping[str, Sequence[Entry]]
    """All that was said in each."""


Gaps = Iterable[str] | str | None
Rule = Callable[[Claim], Gaps | Awaitable[Gaps]]
"""Says what is still to do. With nothing, the run ends."""

Ask = Callable[[str], str | Awaitable[str]]
