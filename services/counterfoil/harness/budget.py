"""What an attempt has spent, derived from its entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from counterfoil.harness.repetition import is_stuck, rounds
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.transcript import Entry, Turn, Usage, refuses_a_claim


class Exhausted(Exception):
    """The message says which limit was reached."""


@dataclass(frozen=True)
class Spent:
    usage: Usage
    refused_claims: int
    stuck: bool

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        return cls(
            usage=sum((entry.usage for entry in entries if isinstance(entry, Turn)), Usage()),
            refused_claims=sum(map(refuses_a_claim, entries)),
            stuck=is_stuck(rounds(entries)),
        )

    def check(self, snapshot: Snapshot, request_tokens: int) -> None:
        """Raise unless there is room for a model call of this size. Only its reply can go beyond the budget."""
        budget, usage = snapshot.budget, self.usage
        if self.refused_claims > budget.refused_claims:
            raise Exhausted(f"the model claimed to be done {self.refused_claims} times without the receipts for it")
        if self.stuck:
            raise Exhausted("the model kept repeating the same calls, even after it was told so")
        if usage.model_calls >= budget.model_calls:
            raise Exhausted(f"the budget of {budget.model_calls} model calls ended")
        if usage.tokens + request_tokens > budget.tokens:
            detail = f"{usage.tokens:,} are spent, and the next call needs about {request_tokens:,}"
            raise Exhausted(f"the budget of {budget.tokens:,} tokens ended: {detail}")
        price = snapshot.model.prices.cost(request_tokens) if snapshot.model else 0
        if budget.cost is not None and usage.cost + price > budget.cost:
            detail = f"{usage.cost:.4g} is spent, and the next call costs about {price:.4g}"
            raise Exhausted(f"the cost budget of {budget.cost:g} ended: {detail}")
