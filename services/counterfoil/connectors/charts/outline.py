"""The rows that give a chart's shape where its picture cannot be shown."""

from collections import defaultdict
from decimal import Decimal
from itertools import pairwise
from math import isfinite
from typing import Any

from counterfoil.connectors.charts.chart import Chart
from counterfoil.connectors.results.rows import Rows

ABOUT_ROWS = 60
Row = tuple[Any, ...]


def telling_rows(chart: Chart, rows: Rows) -> list[Row]:
    """Every series at some values of x: both ends, each series' highest and lowest point, and from each stretch
    between them the point that lies furthest from its series' median."""
    x, values = rows.columns.index(chart.x), rows.values()
    if len(values) <= ABOUT_ROWS:
        return values
    ordered = sorted(values, key=lambda row: (row[x] if _is_number(row[x]) else 0, str(row[x])))
    places = {name: place for place, name in enumerate(dict.fromkeys(str(row[x]) for row in ordered))}
    kept, oddness = {0, len(places) - 1}, [0.0] * len(places)
    for points in _series(chart, rows.columns, ordered, places):
        low, median, high = points[0], points[len(points) // 2], points[-1]
        kept |= {low[1], high[1]}
        for value, place in points:
            oddness[place] = max(oddness[place], abs(value - median[0]) / (high[0] - low[0] or 1))
    stretches = max(len(places) * ABOUT_ROWS // len(values) - len(kept), 1)
    for start, end in pairwise(len(places) * index // stretches for index in range(stretches + 1)):
        kept.add(max((place for place in range(start, end) if place not in kept), key=oddness.__getitem__, default=0))
    return [row for row in ordered if places[str(row[x])] in kept]


def _series(
    chart: Chart, columns: tuple[str, ...], rows: list[Row], places: dict[str, int]
) -> list[list[tuple[float, int]]]:
    """Each series' values with their places, lowest first."""
    found = defaultdict(list)
    for cells in (dict(zip(columns, row, strict=True)) for row in rows):
        for name in (name for name in chart.y if _is_number(cells[name])):
            found[name, str(cells.get(chart.series or ""))].append((float(cells[name]), places[str(cells[chart.x])]))
    return list(map(sorted, found.values()))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and isfinite(value)
