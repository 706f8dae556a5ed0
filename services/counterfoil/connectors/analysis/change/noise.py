"""How far a figure moves by chance."""

import math
from dataclasses import dataclass
from typing import Literal

from scipy import special

FEWEST_UNITS = 5
FEWEST_EXPECTED = 3


@dataclass(frozen=True)
class Variance:
    """Adds and scales like a number, and keeps its degrees of freedom by Welch and Satterthwaite's rule."""

    size: float = 0
    doubt: float = 0
    """The sum of each part's square over its degrees of freedom."""

    @classmethod
    def estimated(cls, size: float, units: int) -> "Variance":
        return cls(max(size, 0), size**2 / max(units - 1, 1))

    def __add__(self, other: "Variance") -> "Variance":
        return Variance(self.size + other.size, self.doubt + other.doubt)

    def __sub__(self, other: "Variance") -> "Variance":
        return Variance(max(self.size - other.size, 0), max(self.doubt - other.doubt, 0))

    def times(self, factor: float) -> "Variance":
        """That of the figure times `factor`."""
        return Variance(self.size * factor**2, self.doubt * factor**4)


@dataclass(frozen=True)
class NoiseEvidence:
    p_value: float = 1
    score: float = 0
    """The difference in standard errors. It tells findings apart when their p-values have both reached zero."""

    @classmethod
    def of(cls, difference: float, variance: Variance, scale: float) -> "NoiseEvidence":
        """A difference that is lost in the rounding of figures as large as `scale` is none."""
        if abs(difference) <= 1e-9 * abs(scale):
            return cls()
        if variance.size == 0:
            return cls(0, math.inf)
        score = abs(difference) / math.sqrt(variance.size)
        freedom = max(variance.size**2 / variance.doubt, 1) if variance.doubt else math.inf
        return cls(2 * float(special.stdtr(freedom, -score)), score)

    @property
    def strength(self) -> tuple[float, float]:
        return -self.p_value, self.score


@dataclass(frozen=True)
class Tally:
    """Sums over the units (dates or rows) of one segment in one period. `per` is the denominator of a rate."""

    units: int = 0
    value: float = 0
    per: float = 0
    value_squares: float = 0
    products: float = 0
    per_squares: float = 0

    @property
    def rate(self) -> float:
        return self.value / self.per


Pair = tuple[Tally, Tally]


@dataclass(frozen=True)
class Noise:
    """Measured between units where the rows have any. Counts vary at least as independent events would."""

    units: Literal["dates", "rows"] | None
    dates: tuple[int, int]
    counts: bool
    is_share: bool
    """No row's value exceeds its denominator."""
    whole: Pair

    @property
    def is_known(self) -> bool:
        return self.counts or self.units is not None

    def of_sum(self, total: float, squares: float, units: int, side: int) -> Variance:
        measured = Variance()
        if self.units == "dates":
            dates = self.dates[side]
            measured = Variance.estimated((squares - total**2 / dates) * dates / (dates - 1), dates)
        elif self.units == "rows":
            measured = Variance.estimated(squares, units + 1)
        return _larger(measured, Variance(abs(total) if self.counts else 0))

    def of_rate(self, pair: Pair, side: int) -> Variance:
        tally, measured = pair[side], Variance()
        if self.units:
            measured = _between_units(tally)
            if tally.units < FEWEST_UNITS:
                borrowed = _between_units(self.whole[side]).size * self.whole[side].per / tally.per
                measured = _larger(measured, Variance.estimated(borrowed, tally.units))
        return _larger(measured, Variance(self._per_case(pair) / tally.per if self.counts else 0))

    def can_test_rate(self, pair: Pair) -> bool:
        smaller = min(tally.per for tally in pair)
        if not self.counts or not smaller:
            return self.is_known and smaller > 0
        rate = _pooled_rate(pair)
        return smaller * (min(rate, 1 - rate) if self.is_share else rate) >= FEWEST_EXPECTED

    def _per_case(self, pair: Pair) -> float:
        rate = _pooled_rate(pair)
        return rate * (1 - rate) if self.is_share else rate


def _between_units(tally: Tally) -> Variance:
    """The delta method for a ratio of sums."""
    errors = tally.value_squares - 2 * tally.rate * tally.products + tally.rate**2 * tally.per_squares
    return Variance.estimated(errors / tally.per**2 * tally.units / max(tally.units - 1, 1), tally.units)


def _pooled_rate(pair: Pair) -> float:
    return sum(tally.value for tally in pair) / sum(tally.per for tally in pair)


def _larger(one: Variance, other: Variance) -> Variance:
    return one if one.size > other.size else other
