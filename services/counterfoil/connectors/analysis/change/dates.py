"""The dates that stand apart from the others of their period, and what is left without them.

A few extreme dates would otherwise be taken for ordinary noise, and hide the very change that they make.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray
from scipy import special

from counterfoil.connectors.analysis.change.noise import Noise, Pair, Tally

FALSE_ALARMS = 0.005
"""The chance of naming any date where none is unusual."""
MOST_UNUSUAL = 0.15
FEWEST_FOR_WEEKDAYS = 28
Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Day:
    label: str
    side: int
    weekday: int
    """Dates that are a whole number of weeks apart share it."""
    value: float
    per: float
    """It is 1 for a sum."""
    at: datetime
    """The value by which its rows are found."""


def unusual_days(days: Sequence[Day], noise: Noise) -> dict[Day, float]:
    """Gives each with its p-value, which allows for all the dates. This is Rosner's test, on a fitted level for each
    period and weekday: the most extreme dates are set aside one by one, so that none hides another."""
    days = [day for day in days if day.per > 0]
    levels = np.array([day.value / day.per for day in days])
    # Counts and amounts have a long upper tail, which their cube roots do not.
    is_rooted = bool(levels.min() >= 0)
    scaled, design = np.cbrt(levels) if is_rooted else levels, _design(days)
    kept, set_aside, count = list(range(len(days))), dict[Day, float](), 0
    for _ in range(int(len(days) * MOST_UNUSUAL)):
        if (extreme := _most_extreme(design[kept], scaled[kept])) is None:
            break
        place, p_value, fitted = extreme
        day = days[kept.pop(place)]
        if noise.counts:
            p_value = max(p_value, _by_counting(day.value, day.per * max(fitted, 0) ** 3))
        set_aside[day] = min(p_value * len(days), 1)
        count = len(set_aside) if set_aside[day] < FALSE_ALARMS else count
    found = list(set_aside.items())[:count]
    # A date that was set aside earlier is at least as extreme as the last that passed.
    return {day: min(p_value, found[-1][1]) for day, p_value in found}


def tallied(days: Sequence[Day]) -> Pair:
    def tally(side: int) -> Tally:
        value, per = np.array([(day.value, day.per) for day in days if day.side == side]).reshape(-1, 2).T
        return Tally(len(value), *map(float, (value.sum(), per.sum(), value @ value, value @ per, per @ per)))

    return tally(0), tally(1)


def _design(days: Sequence[Day]) -> Numbers:
    columns = [[day.side == side for day in days] for side in (0, 1)]
    if len(days) >= FEWEST_FOR_WEEKDAYS:
        columns += [[day.weekday == weekday for day in days] for weekday in range(7)]
    return np.array(columns, dtype=float).T


def _most_extreme(design: Numbers, values: Numbers) -> tuple[int, float, float] | None:
    """Its place, the p-value of its distance from a fit to the others, and what that fit expects of it."""
    inverse = np.linalg.pinv(design, 1e-9)
    leverage = np.einsum("ij,ji->i", design, inverse)
    errors, room = values - design @ (inverse @ values), np.maximum(1 - leverage, 1e-9)
    explained = errors**2 / room
    place, freedom = int(explained.argmax()), len(values) - round(leverage.sum()) - 1
    if freedom < 1 or abs(errors[place]) <= 1e-9 * np.abs(values).max():
        return None
    rest = max(errors @ errors - explained[place], 1e-12 * explained[place]) / freedom
    p_value = 2 * special.stdtr(freedom, -np.sqrt(explained[place] / rest))
    return place, float(p_value), float(values[place] - errors[place] / room[place])


def _by_counting(count: float, expected: float) -> float:
    """Among rare events, a day with two or three is no surprise, however even the other days are."""
    expected = max(expected, 0.5)
    tail = special.pdtrc(count - 1, expected) if count > expected else special.pdtr(count, expected)
    return min(2 * float(tail), 1)
