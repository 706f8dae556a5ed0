"""From rows to the points of a chart. Nothing is summed or dropped on the way: rows that need it are refused."""

import math
import re
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from counterfoil.connectors.charts.chart import Chart
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid

MOST_POINTS = 5_000
MOST_GROUPS = 60
MOST_COLOURS = 10
BLANK = "NULL"
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:.]+(Z|[+-][\d:]+)?)?")


@dataclass(frozen=True)
class Point:
    x: datetime | float | str
    y: float | None
    series: str


def points_of(chart: Chart, rows: Rows) -> list[Point]:
    _check_description(chart, rows)
    values = rows.values()
    column = {name: [row[rows.columns.index(name)] for row in values] for name in chart.columns}
    xs = _positions(chart, column[chart.x])
    points: list[Point] = []
    for name, legend in zip(chart.y, chart.y_names or map(plain_words, chart.y), strict=True):
        series = labels_of(column[chart.series]) if chart.series else [legend] * len(xs)
        points += map(Point, xs, _numbers(name, column[name]), series)
    _check_points(chart, points)
    return points


def labels_of(values: list[Any]) -> list[str]:
    if moments := _moments(values):
        pattern = time_pattern(moments)
        return [moment.strftime(pattern.replace("%q", str((moment.month + 2) // 3))) for moment in moments]
    return [BLANK if value is None else _label(value) for value in values]


def time_pattern(moments: list[datetime]) -> str:
    """The coarsest that loses nothing. Both Vega and `strftime` read it, apart from the quarter."""
    if any(moment.time() != datetime.min.time() for moment in moments):
        return "%Y-%m-%d %H:%M:%S" if any(moment.second for moment in moments) else "%Y-%m-%d %H:%M"
    if len(set(moments)) == 1 or any(moment.day != 1 for moment in moments):
        return "%Y-%m-%d"
    months = {moment.month for moment in moments}
    return "%Y" if months == {1} else "%Y Q%q" if months <= {1, 4, 7, 10} else "%Y-%m"


def plain_words(column: str) -> str:
    words = printable(column).replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def printable(text: str) -> str:
    """XML cannot hold control characters."""
    return "".join(char if char.isprintable() else " " for char in text)


def _label(value: Any) -> str:
    return printable(str(int(value) if isinstance(value, float) and value.is_integer() else value))


def _positions(chart: Chart, values: list[Any]) -> list[Any]:
    if chart.kind in ("line", "scatter") and (moments := _moments(values)):
        return moments
    if chart.kind == "scatter" or (chart.kind == "line" and all(map(_is_number, values))):
        if None in (numbers := _numbers(chart.x, values)):
            raise _refusal(f"{chart.x} has empty cells, which have no place on the axis; filter them out")
        return numbers
    return labels_of(values)


def _moments(values: list[Any]) -> list[datetime] | None:
    """SQLite gives dates as text. A time keeps its own clock, as a table would show it."""
    if not all(isinstance(value, date | str) and _MOMENT.fullmatch(str(value)) for value in values):
        return None
    try:
        return [datetime.fromisoformat(str(value)).replace(tzinfo=None) for value in values]
    except ValueError:
        return None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _numbers(name: str, values: list[Any]) -> list[float | None]:
    if not all(value is None or _is_number(value) for value in values):
        raise _refusal(f"{name} is not numeric; choose another column, or cast it in the query")
    return [None if value is None or not math.isfinite(value) else float(value) for value in values]


def _check_description(chart: Chart, rows: Rows) -> None:
    for name in chart.columns:
        if rows.columns.count(name) != 1:
            raise _refusal(f'the result needs exactly one column "{name}"; it has {", ".join(rows.columns)}')
    if rows.truncated:
        raise _refusal("the result was cut at a row limit, so its chart would mislead; aggregate in the query")
    if len(rows.rows) * len(chart.y) > MOST_POINTS:
        raise _refusal(f"a chart takes {MOST_POINTS:,} points; aggregate or sample in the query")
    if chart.series and len(chart.y) > 1:
        raise _refusal("give either `series` or several `y`, not both")
    if chart.kind == "heatmap" and not chart.series:
        raise _refusal("a heatmap needs `series`, the column that gives its rows")
    if chart.y_names and len(chart.y_names) != len(chart.y):
        raise _refusal("give one of `y_names` for each `y`")


def _check_points(chart: Chart, points: list[Point]) -> None:
    if all(point.y is None for point in points):
        raise _refusal("the result has no values to draw")
    if chart.kind != "scatter" and len({(point.x, point.series) for point in points}) < len(points):
        keys = " and ".join(filter(None, (chart.x, chart.series)))
        raise _refusal(f"several rows have the same {keys}; aggregate to one, or tell them apart with `series`")
    most = MOST_GROUPS if chart.kind == "heatmap" else MOST_COLOURS
    if len({point.series for point in points}) > most:
        raise _refusal(f"{chart.series} has more than {most} values; keep the largest and group the rest")
    if chart.kind not in ("line", "scatter") and len({point.x for point in points}) > MOST_GROUPS:
        raise _refusal(f"{chart.x} has more than {MOST_GROUPS} values; draw a line, or keep the largest")


def _refusal(message: str) -> Invalid:
    return Invalid("invalid_chart", message)
