"""The range in which a series' next value is expected.

The forecast is the recent level plus the weekday's offset. The width comes from how far that same forecast missed in
the past, so a noisy or wandering series gets a wide range. Medians keep an earlier incident from moving either.
"""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist, median, quantiles

History = Sequence[float | None]
"""One value for each period up to the one that is judged, oldest first. None where there was no data."""
Scale = Callable[[float], float]

WEEK = 7
LEAST_WEEKS = 4
LEAST_PERIODS = 12
SMALL_COUNT = 100
_FOUR_IN_FIVE = NormalDist().inv_cdf(0.9)
_ROUNDING = 1e-9


def recent_range(history: History, deviations: float, *, daily: bool) -> tuple[float, float] | None:
    """None if there is too little history."""
    cycle, window = (WEEK, 2 * WEEK) if daily else (1, 4)
    known = {at - len(history): value for at, value in enumerate(history) if value is not None}
    seasons = sum(at % cycle == 0 for at in known)
    if len(known) < LEAST_PERIODS or seasons < LEAST_WEEKS:
        return None
    forth, back = _scales(list(known.values()))
    scaled = {at: forth(value) for at, value in known.items()}
    offsets = _offsets(scaled, cycle)
    times, levels = list(scaled), [value - offsets[at % cycle] for at, value in scaled.items()]
    misses = {times[n]: levels[n] - median(levels[max(0, n - window) : n]) for n in range(window // 2, len(levels))}
    drift = median(misses.values())
    expected = median(levels[-window:]) + drift + offsets[0]

    # Quiet days are often noisier than busy ones, so the days most like this one have a say of their own.
    alike = sorted(offsets, key=lambda day: abs(offsets[day] - offsets[0]))[:2]
    sizes = {at: abs(miss - drift) for at, miss in misses.items()}
    spread = max(_spread(list(sizes.values())), _spread([size for at, size in sizes.items() if at % cycle in alike]))
    # A short history flatters the forecast that was fitted to it.
    width = deviations * spread * (1 + 8 / len(misses))
    if spread < _ROUNDING:
        # It hardly ever moves, so a move is news unless it made several before the latest periods.
        moves = [size for at, size in sizes.items() if size >= _ROUNDING and at < -window]
        width = max(moves) if len(moves) >= 3 else 0
    width += _ROUNDING * max(1, abs(expected))
    return back(expected - width), back(expected + width)


def _scales(values: list[float]) -> tuple[Scale, Scale]:
    """To a scale on which noise is about even, and back: amounts vary by a share, and small counts by their root."""
    if min(values) < 0:
        return float, float
    if min(values) == 0 or (median(values) < SMALL_COUNT and all(value % 1 == 0 for value in values)):
        return math.sqrt, lambda root: max(root, 0) ** 2
    return math.log, lambda power: math.exp(min(power, 700))


def _offsets(values: dict[int, float], cycle: int) -> dict[int, float]:
    """How far each weekday lies from the days around it. The weekday that is judged is 0."""
    gaps: dict[int, list[float]] = {}
    for at, value in values.items():
        start = max(min(at - cycle // 2, -cycle), next(iter(values)))
        around = [values[near] for near in range(start, start + cycle) if near in values]
        gaps.setdefault(at % cycle, []).append(value - sum(around) / len(around))
    return {day: median(each) for day, each in gaps.items()}


def _spread(sizes: list[float]) -> float:
    """A standard deviation that ignores the worst fifth."""
    return quantiles(sizes, n=5, method="inclusive")[-1] / _FOUR_IN_FIVE if len(sizes) > 1 else 0
