"""The analysis tools. Each class is one tool's arguments, and `compute` loads its libraries on first use."""

from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import ConfigDict, Field

from counterfoil.connectors.analysis.analysis import Analysis
from counterfoil.errors import Unavailable
from counterfoil.platform.analysis.deriving import Deriving
from counterfoil.platform.results.models import Derived, ResultName
from counterfoil.platform.tools.tool import Arguments, Caller, Effect, Tool

if TYPE_CHECKING:
    from counterfoil.connectors.analysis.table import AnalysisTable

PER = "The denominator's column, for a rate: sum(value) / sum(per)."


class Analysing(Arguments):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    needs_scipy: ClassVar[bool] = True

    result: str = Field(description="The stored result to analyse.")
    name: ResultName = Field(description="For the output, which is stored too.")

    def compute(self, table: "AnalysisTable") -> Analysis:
        raise NotImplementedError


class ProfileResult(Analysing):
    """Describe each column of a result: missing and distinct values, range, quartiles, mean, commonest value."""

    needs_scipy = False

    def compute(self, table: "AnalysisTable") -> Analysis:
        from counterfoil.connectors.analysis.profile import profile

        return profile(table)


class CheckQuality(Analysing):
    """Find missing values, duplicates, outliers and gaps in dates in a result."""

    needs_scipy = False

    key: list[str] | None = Field(None, max_length=20, description="Columns that should identify one row.")

    def compute(self, table: "AnalysisTable") -> Analysis:
        from counterfoil.connectors.analysis.quality import quality

        return quality(table, self.key or ())


class MeasureArguments(Arguments):
    function: Literal["count", "count_distinct", "sum", "mean", "median", "min", "max", "stddev", "rate"]
    column: str | None = None
    per: str | None = Field(None, description="Only for rate: sum(column) / sum(per).")


class GroupResult(Analysing):
    """Aggregate a result. The new columns are named like rows, sum_amount and kept_per_customers."""

    needs_scipy = False

    by: list[str] | None = Field(None, max_length=20, description="Omit for one overall row.")
    measures: list[MeasureArguments] = Field(min_length=1, max_length=50)
    period: Literal["day", "week", "month", "quarter", "year"] | None = Field(
        None, description="Round the dates in `by` down to this."
    )

    def compute(self, table: "AnalysisTable") -> Analysis:
        from counterfoil.connectors.analysis import grouping

        measures = [grouping.Measure(**dict(measure)) for measure in self.measures]
        return grouping.group(table, self.by or (), measures, self.period)


class FindTrend(Analysing):
    """Say whether a sum or a rate rises, falls or steps over time, by how much, and when. Use whole periods only."""

    time: str = Field(description="A column of dates, months or numbers.")
    value: str = Field(description="Summed over the rows of each time.")
    per: str | None = Field(None, description=PER)

    def compute(self, table: "AnalysisTable") -> Analysis:
        from counterfoil.connectors.analysis.trend import trend

        return trend(table, self.time, self.value, self.per)


class Correlate(Analysing):
    """Correlate each pair of numeric columns, strongest first."""

    columns: list[str] = Field(min_length=2, max_length=30)
    method: Literal["pearson", "spearman"] | None = Field(None, description="Use spearman for skewed values.")

    def compute(self, table: "AnalysisTable") -> Analysis:
        from counterfoil.connectors.analysis.correlation import correlate

        return correlate(table, self.columns, self.method or "pearson")


class TestHypothesis(Analysing):
    """Test whether groups differ by more than chance. means, ranks (for skewed values): one row a case. rates: value
    is 0 or 1, or a count out of `other`. independence: value is a category, and `other` may count each row's cases.
    paired: `value` against `other` in the same rows."""

    test: Literal["means", "ranks", "rates", "independence", "paired"]
    value: str
    other: str | None = None
    group: str | None = Field(None, description="The column that divides the rows. Not for paired.")
    groups: list[str] | None = Field(None, description="Its values to compare, the baseline first. Default: all.")

    def compute(self, table: "AnalysisTable") -> Analysis:
        from counterfoil.connectors.analysis.hypothesis import HypothesisQuestion, compare

        return compare(table, self.test, HypothesisQuestion(self.value, self.group, self.groups or (), self.other))


class ExplainChange(Analysing):
    """Say whether a sum or a rate changed between two periods by more than noise, which dates carry the change and
    what remains without them, rank the dimensions that explain it, and give each segment's part; for a rate, split into
    mix and rate. The result must be grouped by the period, the date and all dimensions, or hold one row a record.
    Without a date column, no date can be named and the noise of amounts is unknown."""

    period: str = Field(description="The column that labels the periods.")
    before: str = Field(description="Its value in the earlier period.")
    after: str
    value: str = Field(description="The column to sum.")
    per: str | None = Field(None, description=PER)
    counts: bool = Field(description="True if value and per count cases, such as customers. False for money or time.")
    dimensions: list[str] = Field([], max_length=20)

    def compute(self, table: "AnalysisTable") -> Analysis:
        from counterfoil.connectors.analysis.change.explain import explain
        from counterfoil.connectors.analysis.change.periods import PeriodChange

        return explain(table, PeriodChange(**self.model_dump(exclude={"result", "name"})))


ANALYSES: dict[str, type[Analysing]] = {
    "profile_result": ProfileResult,
    "check_quality": CheckQuality,
    "group_result": GroupResult,
    "find_trend": FindTrend,
    "correlate": Correlate,
    "test_hypothesis": TestHypothesis,
    "explain_change": ExplainChange,
}


def analysis_tools(deriving: Deriving) -> list[Tool[Any]]:
    return [Tool(name, arguments, partial(_analyse, deriving, name)) for name, arguments in ANALYSES.items()]


def _analyse(deriving: Deriving, tool: str, caller: Caller, arguments: Analysing) -> Effect:
    from counterfoil.connectors.analysis.table import opened

    if arguments.needs_scipy and not find_spec("scipy"):
        raise Unavailable("no_scipy", 'SciPy is not installed; run `pip install "counterfoil[analysis]"`')
    source = deriving.whole(caller, arguments.result)
    with opened(source.rows) as table:
        analysis = arguments.compute(table)
    origin = Derived(tool, arguments.model_dump(exclude={"name"}, exclude_none=True), (source.id,))
    return deriving.storing(caller, arguments.name, analysis.rows, origin, analysis.notes, analysis.status)
