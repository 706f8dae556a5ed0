"""How often the range rule raises a false alarm on seeded series, and how often it finds a planted change.

Beside it stands the usual home-made rule: three standard deviations around the mean of the last 28 periods.
"""

import argparse
import math
import random
from collections.abc import Callable
from statistics import fmean, pstdev

from counterfoil.platform.inspections.models import Check
from counterfoil.platform.inspections.ranges import recent_range

Series = Callable[[random.Random, int], list[float]]
DEVIATIONS = Check(metrics=["any"]).deviations
FACTORS = 1, 0.8, 0.5, 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--series", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Series | False alarms | Finds -20% | Finds -50% | Finds +100% | Mean ± 3 SD: false alarms, finds -50% |")
    print("|---|---|---|---|---|---|")
    for title, (series, length, daily) in CASES.items():
        chance, ours, plain = random.Random(f"{options.seed} {title}"), [], []
        for _ in range(options.series):
            *history, value = series(chance, length + 1)
            ours.append(_alarms(value, recent_range(history, DEVIATIONS, daily=daily)))
            mean, width = fmean(history[-28:]), 3 * pstdev(history[-28:])
            plain.append(_alarms(value, (mean - width, mean + width)))
        false, *found = map(fmean, zip(*ours, strict=True))
        plain_false, _, plain_half, _ = map(fmean, zip(*plain, strict=True))
        shares = " | ".join(f"{share:.0%}" for share in found)
        print(f"| {title} | {false:.2%} | {shares} | {plain_false:.2%}, {plain_half:.0%} |")


def _alarms(value: float, limits: tuple[float, float] | None) -> list[bool]:
    assert limits
    return [not limits[0] <= value * factor <= limits[1] for factor in FACTORS]


def amounts(noise: float, weekend: float = 0.5, growth: float = 0, wander: float = 0, spikes: float = 0) -> Series:
    """`spikes` is the share of earlier periods with an incident."""

    def series(chance: random.Random, length: int) -> list[float]:
        first, level, values = chance.randrange(7), 10_000.0, []
        for day in range(length):
            level *= math.exp(growth + chance.gauss(0, wander))
            incident = chance.choice([0.2, 3]) if day < length - 1 and chance.random() < spikes else 1
            values.append(
                level * (weekend if (first + day) % 7 > 4 else 1) * chance.lognormvariate(0, noise) * incident
            )
        return values

    return series


def counts(mean: float, weekend: float) -> Series:
    """Poisson, as the arrivals in one unit of time."""

    def draw(chance: random.Random, rate: float) -> float:
        count, elapsed = 0, chance.expovariate(rate)
        while elapsed < 1:
            count, elapsed = count + 1, elapsed + chance.expovariate(rate)
        return count

    def series(chance: random.Random, length: int) -> list[float]:
        first = chance.randrange(7)
        return [draw(chance, mean * (weekend if (first + day) % 7 > 4 else 1)) for day in range(length)]

    return series


def heavy_tails(chance: random.Random, length: int) -> list[float]:
    """Student's t with four degrees of freedom."""
    even = amounts(0)(chance, length)
    return [value * math.exp(0.05 * chance.gauss(0, 1) / math.sqrt(chance.gammavariate(2, 0.5))) for value in even]


CASES: dict[str, tuple[Series, int, bool]] = {
    "Weekends at half, 3% noise": (amounts(0.03), 84, True),
    "The same, 10% noise": (amounts(0.1), 84, True),
    "5% noise, only 4 weeks of history": (amounts(0.05), 28, True),
    "5% noise, growing 1% a day": (amounts(0.05, growth=0.01), 84, True),
    "5% noise, a level that wanders 2% a day": (amounts(0.05, wander=0.02), 84, True),
    "5% noise, incidents on 1 earlier day in 20": (amounts(0.05, spikes=0.05), 84, True),
    "5% noise with heavy tails": (heavy_tails, 84, True),
    "Counts of 200, and 20 at weekends": (counts(200, 0.1), 84, True),
    "Counts of 5": (counts(5, 1), 84, True),
    "26 weeks, 5% noise": (amounts(0.05, weekend=1), 26, False),
    "12 months, 5% noise, growing 3% a month": (amounts(0.05, weekend=1, growth=0.03), 12, False),
}

if __name__ == "__main__":
    main()
