import json
from datetime import date, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, FiniteFloat, JsonValue, model_validator

from counterfoil.checks.report import Report
from counterfoil.platform.metrics.models import DimensionFilter
from counterfoil.platform.models import Name, Request, Text, Title, View
from counterfoil.sql.metrics.model import OWN_TIME

Period = Literal["day", "week", "month", "now"]
Verdict = Literal["missing", "low", "high", "unjudged", "empty", "normal"]
"""Gravest first. `unjudged` has too little history, and `empty` has no data where that is usual."""
ANOMALIES: tuple[Verdict, ...] = ("missing", "low", "high")
RunStatus = Literal["queued", "running", "waiting", "normal", "anomalous", "unjudged", "delivered", "failed"]
ACTIVE: tuple[RunStatus, ...] = ("queued", "running")


class Check(Request):
    metrics: list[Title] = Field(min_length=1, max_length=20)
    by: list[Title] = Field([], max_length=5, description="Each group is judged by itself.")
    filters: list[DimensionFilter] = Field([], max_length=50)
    via: list[Title] = Field([], max_length=100)
    period: Period = Field("day", description="`now` takes the metric over all its rows, as it stands.")
    time: Title = Field(OWN_TIME, description="The dimension that dates the rows.")
    delay_hours: int = Field(0, ge=0, le=24 * 31, description="How long after its end a period's data is complete.")
    min: FiniteFloat | None = None
    max: FiniteFloat | None = None
    range: bool = Field(False, description="Also compare with the recent range, as is done without a threshold.")
    deviations: float = Field(3.5, ge=2, le=20, description="The range's width on each side.")
    missing_is_zero: bool = Field(False, description="For what seldom happens, such as errors.")
    analyse: bool = Field(False, description="Send each new anomaly to the analyst.")

    @property
    def has_threshold(self) -> bool:
        return self.min is not None or self.max is not None

    @property
    def uses_range(self) -> bool:
        return self.range or not self.has_threshold

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.has_threshold and len(self.metrics) > 1:
            raise ValueError("`min` and `max` are for one metric; make an inspection for each")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("`min` is above `max`, so no value could pass; swap them")
        if self.period == "now" and self.uses_range:
            raise ValueError("the period `now` has no recent range; give `min` or `max`, and leave `range` out")
        return self

    @property
    def wording(self) -> str:
        rules = [
            f"{word} {_number(limit)}"
            for word, limit in (("at least", self.min), ("at most", self.max))
            if limit is not None
        ]
        if self.uses_range:
            rules.append("within its recent range")
        clauses = {
            "": ", ".join(self.metrics),
            " by ": ", ".join(self.by),
            " where ": " and ".join(
                f"{it.dimension} {it.op} {json.dumps(it.value, ensure_ascii=False)}" for it in self.filters
            ),
            " for each ": "" if self.period == "now" else self.period,
            ": ": " and ".join(rules),
        }
        return "".join(lead + text for lead, text in clauses.items() if text)


class NewInspection(Request):
    name: Name
    source: Name
    cron: str = Field(max_length=200, description="Five fields.")
    timezone: str = Field("UTC", max_length=64, description="Of the cron, and of the days in the data.")
    check: Check | None = None
    report: Annotated[Text, Field(max_length=20_000)] | None = Field(None, description="A request for the analyst.")

    @model_validator(mode="after")
    def _one_task(self) -> Self:
        if (self.check is None) == (self.report is None):
            raise ValueError("give either metrics to `check`, or the request for a `report`")
        return self


class NewOwner(Request):
    owner: Name = Field(description="A user or a group.")


class InspectionFinding(View):
    """One metric, of one group, in one period."""

    metric: str
    group: dict[str, JsonValue] = {}
    period: date | None
    """Its first day."""
    verdict: Verdict
    value: float | None = None
    rule: Literal["threshold", "range"] | None = None
    low: float | None = None
    high: float | None = None

    @property
    def series(self) -> str:
        return json.dumps([self.metric, self.group], sort_keys=True)

    @property
    def subject(self) -> str:
        group = ", ".join(f"{name} = {json.dumps(cell, ensure_ascii=False)[:200]}" for name, cell in self.group.items())
        return f"{self.metric} for {group}" if group else self.metric

    @property
    def limits(self) -> str:
        if self.low is not None and self.high is not None:
            return f"{_number(self.low)} … {_number(self.high)}"
        return (
            f"≥ {_number(self.low)}" if self.low is not None else "" if self.high is None else f"≤ {_number(self.high)}"
        )

    @property
    def figure(self) -> str:
        return "" if self.value is None else _number(self.value)

    @property
    def wording(self) -> str:
        rule = f"its {'recent range' if self.rule == 'range' else 'threshold'} ({self.limits})"
        said = {
            "missing": "has no data",
            "empty": "has no data, which is not unusual for it",
            "unjudged": f"is {self.figure}, with too little history for a range",
            "low": f"is {self.figure}, below {rule}",
            "high": f"is {self.figure}, above {rule}",
            "normal": f"is {self.figure}, within {rule}",
        }
        return f"{self.period or 'Now'}: {self.subject} {said[self.verdict]}"


class InspectionRun(View):
    id: str
    inspection: str
    tick: datetime | None
    """None if a person asked for it."""
    status: RunStatus
    reason: str | None
    findings: list[InspectionFinding]
    """The gravest, if there are many."""
    counts: dict[Verdict, int]
    withheld: bool = False
    """The findings and the reason are left out, because you may not see all the data behind them."""
    definitions: dict[str, int]
    """The version of each that was compiled."""
    result: str | None
    checks: Report | None = None
    """The `logic` and `data` levels of its query. Their risks bear on all its findings."""
    announced: bool
    """It found an anomaly that was not yet known."""
    command: str | None
    conversation: str | None
    artifact: str | None
    revision: int | None
    created_at: datetime


class Inspection(View):
    name: str
    source: str
    owner: str
    """A user or a group."""
    stalled: str | None = None
    """Why its owner cannot run it today."""
    may_control: bool = False
    """Whether you may run, pause, transfer or remove it."""
    cron: str
    timezone: str
    check: Check | None
    report: str | None
    artifact: str | None
    """The report that each run revises."""
    paused: bool
    next_tick: datetime | None
    status: RunStatus | None
    """Of its last run."""
    runs: list[InspectionRun] = []
    """The latest. A list of inspections leaves them out."""
    created_at: datetime

    @property
    def task(self) -> str:
        return self.check.wording if self.check else f"report: {self.report}"


def _number(value: float) -> str:
    return f"{value:,.2f}".removesuffix(".00") if abs(value) >= 100 else f"{value:.5g}"
