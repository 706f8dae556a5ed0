"""Compare two runs on the questions that both scored."""

from math import comb

from pydantic import BaseModel

from counterfoil.errors import Invalid
from counterfoil.interfaces.evaluation.folder import EvalRun
from counterfoil.interfaces.evaluation.models import SCORED, Summary

SIGNIFICANCE = 0.05


class Comparison(BaseModel):
    before: Summary
    after: Summary
    unpaired: int
    """These questions are left out, because only one run scored them or they changed between the two."""
    gained: list[str]
    lost: list[str]
    p_value: float
    significant: bool


def compare(before: EvalRun, after: EvalRun) -> Comparison:
    pairs = [
        (old, new)
        for old in before.outcomes.values()
        if (new := after.outcomes.get(old.id)) and new.digest == old.digest
        if old.verdict in SCORED and new.verdict in SCORED
    ]
    if not pairs:
        raise Invalid("nothing_shared", "no question was scored in both runs; give both the same set, sample and seed")
    gained = sorted(old.id for old, new in pairs if new.verdict == "right" != old.verdict)
    lost = sorted(old.id for old, new in pairs if old.verdict == "right" != new.verdict)
    p_value = mcnemar(len(gained), len(lost))
    return Comparison(
        before=Summary.of([old for old, _ in pairs], before.setup, str(before.path)),
        after=Summary.of([new for _, new in pairs], after.setup, str(after.path)),
        unpaired=len(before.outcomes.keys() | after.outcomes.keys()) - len(pairs),
        gained=gained,
        lost=lost,
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
    )


def mcnemar(gained: int, lost: int) -> float:
    """The exact test: how often fair coins would split the changed questions at least this unevenly."""
    changed = gained + lost
    return min(1.0, 2 * sum(comb(changed, count) for count in range(min(gained, lost) + 1)) / (1 << changed))
