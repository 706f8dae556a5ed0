"""What an attempt has spent, derived from its entries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from counterfoil.harness.repetition import is_stuck, rounds
from counterfoil.harness.snapshot import ASSUMED_PRICES, Budget, Snapshot
from counterfoil.harness.transcript import Entry, Turn, Usage, refuses_a_claim


class Exhausted(Exception):
    """The message says which limit was reached."""

    def __init__(self, message: str, code: str = "budget") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Spent:
    usage: Usage
    refused_claims: int
    stuck: bool
    cost: float
    """What counts against the budget."""

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        return cls(
            usage=sum((entry.usage for entry in entries if isinstance(entry, Turn)), Usage()),
            refused_claims=sum(map(refuses_a_claim, entries)),
            stuck=is_stuck(rounds(entries)),
            cost=sum(_counted_cost(entry) for entry in entries if isinstance(entry, Turn)),
        )

    def check(self, snapshot: Snapshot, request_tokens: int) -> None:
        """Raise unless there is room for a model call of this size. Only its reply can go beyond the budget."""
        budget, usage = snapshot.budget, self.usage
        if self.refused_claims > budget.refused_claims:
            raise Exhausted(
                f"the model claimed to be done {self.refused_claims} times without the receipts for it",
                "unproven_claims",
            )
        if self.stuck:
            raise Exhausted("the model kept repeating the same calls, even after it was told so", "repetition")
        if usage.model_calls >= budget.model_calls:
            raise Exhausted(f"the budget of {budget.model_calls} model calls ended")
        if usage.tokens + request_tokens > budget.tokens:
            detail = f"{usage.tokens:,} are spent, and the next call needs about {request_tokens:,}"
            raise Exhausted(f"the budget of {budget.tokens:,} tokens ended: {detail}")
        price = (snapshot.model.prices or ASSUMED_PRICES).cost(request_tokens) if snapshot.model else 0
        if budget.cost is not None and self.cost + price > budget.cost:
            detail = f"{self.cost:.4g} is spent, and the next call costs about {price:.4g}"
            if snapshot.model and not snapshot.model.prices:
                detail += f" at assumed prices; give the model {snapshot.model.name} its own `prices`"
            raise Exhausted(f"the cost budget of {budget.cost:g} ended: {detail}")


def check_together(budget: Budget, steps: Iterable[Sequence[Entry]]) -> None:
    """Raise if the steps of a team have spent its budget. Only the calls in flight can go beyond it."""
    turns = [entry for entries in steps for entry in entries if isinstance(entry, Turn)]
    usage = sum((turn.usage for turn in turns), Usage())
    for spent, limit, unit in (
        (usage.model_calls, budget.model_calls, "model calls"),
        (usage.tokens, budget.tokens, "tokens"),
        (sum(turn.seconds for turn in turns), budget.seconds, "seconds"),
        (sum(map(_counted_cost, turns)), budget.cost, "in cost"),
    ):
        if limit is not None and spent >= limit:
            raise Exhausted(f"the team's budget of {limit:,.10g} {unit} ended")


def _counted_cost(turn: Turn) -> float:
    usage = turn.usage
    return (
        ASSUMED_PRICES.cost(usage.input_tokens, usage.output_tokens, usage.cached_tokens)
        if turn.unpriced
        else usage.cost
    )
