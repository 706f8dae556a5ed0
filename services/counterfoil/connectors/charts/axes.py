"""Axes, orders and number formats that need no mending."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from counterfoil.connectors.charts.points import time_pattern

Spec = dict[str, Any]
_CYCLES = (
    "mon tue wed thu fri sat sun",
    "monday tuesday wednesday thursday friday saturday sunday",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "january february march april may june july august september october november december",
    "周一 周二 周三 周四 周五 周六 周日",
    "星期一 星期二 星期三 星期四 星期五 星期六 星期日",
    "before after",
    "previous current",
)
_DIGITS = re.compile(r"(\d{1,18})")


@dataclass(frozen=True)
class Numbers:
    """How the values of one axis are written."""

    values: list[float]
    scale: str | None
    chinese: bool

    def axis(self) -> Spec:
        divisor, suffix = self._unit()
        label = f"datum.value ? format(datum.value / {divisor}, ',.10~r') + '{suffix}' : '0'"
        whole = {"tickMinStep": 1} if not self.scale and all(value.is_integer() for value in self.values) else {}
        return {"labelExpr": label, "tickCount": 5, **whole}

    def label(self, value: float, *, brief: bool = False) -> str:
        divisor, suffix = self._unit()
        largest = max(map(abs, self.values)) / divisor
        decimals = max(0, 2 - brief - math.floor(math.log10(largest))) if largest else 0
        if divisor == 1 and all(each.is_integer() for each in self.values):
            decimals = 0
        if abs(value) < divisor / 10 and divisor > 1:
            return f"{value:,.0f}".replace("-", "−")
        return f"{value / divisor:z,.{decimals}f}{suffix}".replace("-", "−")

    def _unit(self) -> tuple[float, str]:
        if self.scale:
            return 0.01, "%" if self.scale == "percent" else "个百分点" if self.chinese else " pp"
        largest = max(map(abs, self.values))
        units = ((10**8, "亿"), (10**4, "万")) if self.chinese else ((10**9, "B"), (10**6, "M"), (10**3, "k"))
        return next((unit for unit in units if largest >= max(unit[0], 10**5)), (1, ""))


def time_axis(moments: Iterable[datetime]) -> Spec:
    """Ticks stand at points of the data, so that none names a day that the data lacks."""
    ordered = sorted(set(moments))
    pattern = time_pattern(ordered)
    most = {"%Y": 12, "%Y-%m": 10, "%Y Q%q": 9, "%Y-%m-%d": 7}.get(pattern, 4)
    firsts = [moment for moment in ordered if moment.day == 1 and moment.time() == ordered[0].time()]
    if len(pattern) > 7 and len(firsts) > 3 and len(ordered) > 20 * len(firsts):
        ordered, pattern, most = firsts, "%Y-%m", 10
    ticks = [milliseconds(moment) for moment in ordered[:: math.ceil(len(ordered) / most)]]
    axis = {"format": pattern, "values": ticks, "grid": False, "labelFlush": False, "labelOverlap": "greedy"}
    return {"type": "temporal", "scale": {"type": "utc", "padding": 14}, "axis": axis}


def milliseconds(moment: datetime) -> float:
    return moment.replace(tzinfo=UTC).timestamp() * 1000


def natural_order(labels: Iterable[str]) -> list[str] | None:
    """Sorts labels that have an order of their own, such as periods and weekdays. Returns None for mere names."""
    distinct = list(dict.fromkeys(labels))
    for cycle in map(str.split, _CYCLES):
        if {label.lower() for label in distinct} <= set(cycle):
            return sorted(distinct, key=lambda label: cycle.index(label.lower()))
    if not all(map(_DIGITS.search, distinct)):
        return None
    if all(re.fullmatch(r"-?\d+(\.\d+)?", label) for label in distinct):
        return sorted(distinct, key=float)
    if all(re.fullmatch(r"[QH]\d\W\d{4}", label) for label in distinct):
        return sorted(distinct, key=lambda label: (label[3:], label))
    if len({_DIGITS.sub("0", label) for label in distinct}) == 1 or all(map(_is_range, distinct)):
        return sorted(distinct, key=lambda label: ([*map(int, _DIGITS.findall(label))][:6], not _is_below(label)))
    return None


def largest_first(values: Iterable[tuple[str, float | None]]) -> list[str]:
    totals: dict[str, float] = defaultdict(float)
    for label, value in values:
        totals[label] += value or 0
    # Where the losses outweigh the gains, they are the story.
    direction = 1 if sum(totals.values()) < 0 else -1
    return sorted(totals, key=lambda label: direction * totals[label])


def text_width(text: str) -> int:
    """Estimates the width in pixels."""
    return sum(7 if char.isascii() else 12 for char in text)


def _is_range(label: str) -> bool:
    return _is_below(label) or re.match(r"[>≥=$¥€£\s]*\d", label) is not None


def _is_below(label: str) -> bool:
    return label.lower().startswith(("<", "≤", "under")) or label.endswith("以下")
