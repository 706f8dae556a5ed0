import numpy as np
import pytest
from pytest import approx

from counterfoil.connectors.analysis.change.explain import explain
from counterfoil.connectors.analysis.change.periods import PeriodChange
from tests.connectors.analysis.days import DAYS, trial
from tests.connectors.analysis.tables import analysed

STORM = {"2013-02-08": 0.5, "2013-02-09": 0.45}


def flights():
    """One row a flight. Ordinary days swing widely, and two storm days hold most of February's cancellations."""
    random, rows = np.random.default_rng(5), []
    for day in DAYS:
        rate = STORM.get(str(day), 0.018 * random.gamma(1.5, 1 / 1.5))
        rows += [(day, ("EWR", "JFK", "LGA")[n % 3], int(random.random() < rate)) for n in range(300)]
    return rows


def grouped(**keys):
    sums = {}
    for number, (day, origin, cancelled) in enumerate(flights()):
        key = (f"{day:%Y-%m}", origin, *(value(day, number) for value in keys.values()))
        sums[key] = np.add(sums.get(key, 0), (cancelled, 1))
    rows = [(*key, *counts) for key, counts in sums.items()]
    return dict(zip(["month", "origin", *keys, "cancelled", "flights"], zip(*rows, strict=True), strict=True))


def change(per="flights", dimensions=("origin",)):
    return PeriodChange("month", "2013-01", "2013-02", "cancelled", dimensions, per, counts=True)


@pytest.mark.parametrize("dimensions", [["origin"], [], ["origin", "day"]])
def test_two_storm_days_are_named_with_what_remains_without_them(dimensions):
    analysis, rows = analysed(explain, grouped(day=lambda day, _: day), change(dimensions=dimensions))

    assert analysis.status == "rose beyond noise; carried by 2 unusual dates (the remainder: within noise)"
    assert {row["segment"] for row in rows if row["level"] == "date"} == set(STORM)
    total, dates, remainder = (next(r for r in rows if r["level"] == name) for name in ("total", "dates", "remainder"))
    february = [(str(day) in STORM, cancelled) for day, _, cancelled in flights() if day.month == 2]
    others = [cancelled for is_storm, cancelled in february if not is_storm]
    assert (remainder["after"], remainder["dates_after"]) == (approx(np.mean(others)), 26)
    assert dates["share_of_after"] == approx(1 - sum(others) / sum(cancelled for _, cancelled in february))
    assert dates["contribution"] + remainder["change"] == approx(total["change"])


@pytest.mark.parametrize("per", ["flights", None])
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"day": lambda day, _: day},
        {"day": lambda day, _: day.day},
        {"at": lambda day, number: f"{day} {number % 4:02}:00:00"},
        {"day": lambda day, _: day, "flight": lambda _, number: number},
    ],
    ids=["months", "dates", "days of the month", "hours", "records"],
)
def test_the_verdict_is_the_same_at_every_grain(keys, per):
    _, rows = analysed(explain, grouped(**keys), change(per))

    assert rows[0]["verdict"] == "rose"
    assert sum(row["level"] == "date" for row in rows) == (2 if keys else 0)


@pytest.mark.parametrize("per", ["flights", None])
@pytest.mark.parametrize("day", [lambda day, _: day, lambda day, _: day.day], ids=["dates", "days of the month"])
@pytest.mark.parametrize("spared", [None, "LGA"])
def test_a_segment_that_the_storm_hit_is_not_called_noise(per, day, spared):
    data = grouped(day=day)
    data["cancelled"] = [2 if at == spared else n for at, n in zip(data["origin"], data["cancelled"], strict=True)]

    _, rows = analysed(explain, data, change(per))

    segments = {row["segment"]: row for row in rows if row["level"] == "segment"}
    for origin in "EWR", "JFK", "LGA":
        found = segments[origin]["verdict"], segments[origin]["p_value"] < 0.01
        assert found == (("within noise", False) if origin == spared else ("rose with the unusual dates", True))


@pytest.mark.parametrize("days", [DAYS, None])
def test_a_shorter_month_is_no_fall(days):
    data = {"month": ["2013-01", "2013-02"], "orders": [31_000, 28_000]}
    if days:
        data = {"month": [f"{day:%Y-%m}" for day in days], "day": days, "orders": [1_000] * len(days)}

    analysis, _ = analysed(explain, data, PeriodChange("month", "2013-01", "2013-02", "orders", [], counts=True))

    assert analysis.status.startswith("within noise: the periods' lengths account for")


@pytest.mark.heavy
def test_at_most_one_in_twenty_quiet_data_sets_gets_a_claim():
    assert sum(not trial(seed, spikes=0)[0].startswith("within noise: ") for seed in range(200)) <= 10


@pytest.mark.heavy
def test_nineteen_in_twenty_planted_spikes_are_found():
    trials = [trial(seed, spikes=1 + seed // 4 % 3) for seed in range(200, 400)]
    assert sum(planted <= named for _, planted, named in trials) >= 190
