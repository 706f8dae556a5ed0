"""Seeded daily data for January and February, in several shapes, with or without a spike."""

from datetime import date, timedelta

import numpy as np

from counterfoil.connectors.analysis.change.explain import explain
from counterfoil.connectors.analysis.change.periods import PeriodChange
from tests.connectors.analysis.tables import analysed

DAYS = [date(2013, 1, 1) + timedelta(n) for n in range(59)]
SITES = "a", "b", "c"
WEEKENDS = np.array([0.6 if day.weekday() > 4 else 1 for day in DAYS])[:, None]
CELLS = len(DAYS), len(SITES)


def steady_rate(random, factors):
    cases = random.poisson(300, CELLS)
    return {"value": random.binomial(cases, 0.02 * factors), "per": cases}


def swinging_rate(random, factors):
    cases = random.poisson(300 * WEEKENDS, CELLS)
    swings = random.gamma(6, 1 / 6, (len(DAYS), 1))
    return {"value": random.binomial(cases, 0.02 * np.where(factors > 1, factors, swings)), "per": cases}


def weekly_count(random, factors):
    return {"value": random.poisson(40 * WEEKENDS * factors, CELLS)}


def weekly_amount(random, factors):
    return {"value": WEEKENDS * factors * random.lognormal(8, 0.3, CELLS) * random.lognormal(0, 0.15, (len(DAYS), 1))}


SHAPES = {steady_rate: 4, swinging_rate: 8, weekly_count: 2, weekly_amount: 4}
"""Each shape, and how many times its usual level a planted spike is."""


def trial(seed, *, spikes):
    """The status for one data set, the dates that were planted in it, and those that were named."""
    random, (shape, factor) = np.random.default_rng(seed), list(SHAPES.items())[seed % len(SHAPES)]
    planted = random.choice(len(DAYS), spikes, replace=False)
    factors = np.ones((len(DAYS), 1))
    factors[planted] = factor
    data = {name: cells.ravel() for name, cells in shape(random, factors).items()}
    data |= {"day": [day for day in DAYS for _ in SITES], "site": SITES * len(DAYS)}
    data["month"] = [f"{day:%Y-%m}" for day in data["day"]]
    per, counts = "per" if "per" in data else None, shape is not weekly_amount
    analysis, rows = analysed(
        explain, data, PeriodChange("month", "2013-01", "2013-02", "value", ["site"], per, counts)
    )
    return analysis.status, {str(DAYS[n]) for n in planted}, {row["segment"] for row in rows if row["level"] == "date"}
