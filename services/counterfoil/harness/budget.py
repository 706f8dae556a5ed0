"""What an attempt has spent, derived from its entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from counterfoil.harness.snapshot import Budget
from counterfoil.harness.tools import FINISH
from counterfoil.harness.transcript import Entry, Prompt, Result, Turn, Usage


class Exhausted(Exception):
    """The message says which limit was reached."""


@dataclass(frozen=True)
class Spent:
    usage: Usage
    seconds: float
    refused_claims: int

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        turns = [entry for entry in entries if isinstance(entry, Turn)]
        return cls(
            usage=sum((turn.usage for turn in turns), Usage()),
            seconds=sum(turn.seconds for turn in turns),
            refused_claims=sum(map(_refuses_a_claim, entries)),
        )

    def check(self, budget: Budget) -> None:
        """Raise unless there is room for another model call."""
        if self.refused_claims > budget.refused_claims:
            raise Exhausted(f"the model claimed to be done {self.refused_claims} times without the receipts for it")
        if self.usage.model_calls >= budget.model_calls:
            raise Exhausted(f"the budget of {budget.model_calls} model calls ended")
        if self.usage.input_tokens + self.usage.output_tokens >= budget.tokens:
            raise Exhausted(f"the budget of {budget.tokens:,} tokens ended")


def _refuses_a_claim(entry: Entry) -> bool:
    return isinstance(entry, Prompt) or (isinstance(entry, Result) and entry.tool == FINISH)
