"""What a run records."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Literal, Self, get_args

from pydantic import BaseModel

from counterfoil.harness.transcript import Usage

Verdict = Literal["right", "wrong", "broken", "undelivered", "failed", "skipped", "unscorable"]
SCORED: tuple[Verdict, ...] = ("right", "wrong", "broken", "undelivered")
"""The other verdicts say nothing about the model, so a resumed run tries those questions again."""
Sees = Literal["counts", "values", "rows"]
"""How much of the data the model may see."""


class Setup(BaseModel):
    """What all the results of one run share."""

    agent: str | None
    """None for the baseline."""
    model: str
    snapshot: str
    """A hash of the model's settings, the prompt, the skills, the tools and the contract."""
    sees: Sees = "counts"

    def __str__(self) -> str:
        asker = f"agent {self.agent} with {self.sees}" if self.agent else "baseline"
        return f"{asker}, {self.model}, snapshot {self.snapshot[:12]}"


class ModelAnswer(BaseModel):
    """What came of asking, before any row is read."""

    sql: str | None = None
    reason: str | None = None
    refused_claims: int = 0
    faulty_drafts: int = 0
    """Saves in which the checks found an error or a risk."""
    mended: bool = False
    """After such a save, SQL with neither was delivered."""
    usage: Usage = Usage()
    seconds: float = 0


class QuestionOutcome(ModelAnswer):
    id: str
    db: str
    question: str
    digest: str
    """This is a hash of the question, its gold SQL and its database file."""
    verdict: Verdict
    lenient: bool = False
    """The answer was right, or would be without its extra columns."""
    kind: Literal["query", "load"] = "query"
    size: int | None = None
    """The SQL tokens of the answer."""
    gold_size: int | None = None
    """The SQL tokens of a query's gold SQL. A load has no reference, as its gold SQL only gives the final rows."""


class Summary(BaseModel):
    """Every field except `questions` and `verdicts` counts only the scored questions."""

    setup: Setup
    out: str
    questions: int
    scored: int
    verdicts: dict[Verdict, int]
    execution_accuracy: float
    lenient_accuracy: float
    query_accuracy: float | None
    load_accuracy: float | None
    size_ratio_median: float | None
    """The size of a delivered query, as a multiple of its gold SQL's."""
    deliveries: int
    refused_claims: int
    faulty_drafts: int
    mended: int
    usage: Usage
    model_calls_mean: float
    model_calls_median: float
    seconds_median: float

    @classmethod
    def of(cls, outcomes: Sequence[QuestionOutcome], setup: Setup, out: str) -> Self:
        verdicts = Counter(each.verdict for each in outcomes)
        scored = [each for each in outcomes if each.verdict in SCORED]
        usage, divisor = sum((each.usage for each in scored), Usage()), len(scored) or 1
        ratios = [each.size / each.gold_size for each in scored if each.size and each.gold_size]
        return cls(
            setup=setup,
            out=out,
            questions=len(outcomes),
            scored=len(scored),
            verdicts={verdict: verdicts[verdict] for verdict in get_args(Verdict)},
            execution_accuracy=verdicts["right"] / divisor,
            lenient_accuracy=sum(each.lenient for each in scored) / divisor,
            query_accuracy=_accuracy([each for each in scored if each.kind == "query"]),
            load_accuracy=_accuracy([each for each in scored if each.kind == "load"]),
            size_ratio_median=median(ratios) if ratios else None,
            deliveries=sum(each.sql is not None for each in scored),
            refused_claims=sum(each.refused_claims for each in scored),
            faulty_drafts=sum(each.faulty_drafts for each in scored),
            mended=sum(each.mended for each in scored),
            usage=usage,
            model_calls_mean=usage.model_calls / divisor,
            model_calls_median=median([each.usage.model_calls for each in scored] or [0]),
            seconds_median=median([each.seconds for each in scored] or [0]),
        )


def _accuracy(scored: Sequence[QuestionOutcome]) -> float | None:
    return sum(each.verdict == "right" for each in scored) / len(scored) if scored else None
