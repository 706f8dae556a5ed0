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


class Setup(BaseModel):
    """What all the results of one run share."""

    agent: str | None
    """None for the baseline."""
    model: str
    snapshot: str
    """A hash of the model's settings, the prompt, the skills, the tools and the contract."""

    def __str__(self) -> str:
        return f"{f'agent {self.agent}' if self.agent else 'baseline'}, {self.model}, snapshot {self.snapshot[:12]}"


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


class Summary(BaseModel):
    """Every field except `questions` and `verdicts` counts only the scored questions."""

    setup: Setup
    out: str
    questions: int
    scored: int
    verdicts: dict[Verdict, int]
    execution_accuracy: float
    lenient_accuracy: float
    deliveries: int
    refused_claims: int
    faulty_drafts: int
    mended: int
    usage: Usage
    model_calls_mean: float
    seconds_median: float

    @classmethod
    def of(cls, outcomes: Sequence[QuestionOutcome], setup: Setup, out: str) -> Self:
        verdicts = Counter(each.verdict for each in outcomes)
        scored = [each for each in outcomes if each.verdict in SCORED]
        usage, divisor = sum((each.usage for each in scored), Usage()), len(scored) or 1
        return cls(
            setup=setup,
            out=out,
            questions=len(outcomes),
            scored=len(scored),
            verdicts={verdict: verdicts[verdict] for verdict in get_args(Verdict)},
            execution_accuracy=verdicts["right"] / divisor,
            lenient_accuracy=sum(each.lenient for each in scored) / divisor,
            deliveries=sum(each.sql is not None for each in scored),
            refused_claims=sum(each.refused_claims for each in scored),
            faulty_drafts=sum(each.faulty_drafts for each in scored),
            mended=sum(each.mended for each in scored),
            usage=usage,
            model_calls_mean=usage.model_calls / divisor,
            seconds_median=median([each.seconds for each in scored] or [0]),
        )
