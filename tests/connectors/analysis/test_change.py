from datetime import date, timedelta
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from counterfoil.connectors.analysis.change.explain import explain
from counterfoil.connectors.analysis.change.periods import PeriodChange
from counterfoil.errors import Invalid
from tests.connectors.analysis.tables import analysed

CELLS = list(product(["Q1", "Q2"], ["north", "south", "west"], ["basic", "pro"], ["ads", "search", "shop"]))
DIMENSIONS = ["region", "plan", "channel"]
RETENTION = PeriodChange("quarter", "Q1", "Q2", "kept", DIMENSIONS, "customers", counts=True)
REVENUE = PeriodChange("quarter", "Q1", "Q2", "revenue", DIMENSIONS)


def columns(names, rows):
    return dict(zip(["quarter", *DIMENSIONS, *names], zip(*rows, strict=True), strict=True))


def customers(rate=lambda *_: 0.8, size=lambda *_: 1000):
    random = np.random.default_rng(1)
    return columns(["kept", "customers"], [(*at, random.binomial(size(*at), rate(*at)), size(*at)) for at in CELLS])


def daily_revenue(level):
    random, starts = np.random.default_rng(2), {"Q1": date(2024, 1, 1), "Q2": date(2024, 4, 1)}
    rows = [(*at, starts[at[0]] + timedelta(n), level(*at) * random.gamma(20, 0.05)) for at in CELLS for n in range(30)]
    return columns(["day", "revenue"], rows)


def segments(rows, dimension):
    return {row["segment"]: row for row in rows if row["level"] == "segment" and row["dimension"] == dimension}


def test_a_rate_that_fell_in_one_segment_is_traced_to_it():
    data = customers(rate=lambda quarter, region, *_: 0.7 if (quarter, region) == ("Q2", "south") else 0.8)

    analysis, rows = analysed(explain, data, RETENTION)

    assert analysis.status == "fell beyond noise; best explained by region"
    assert {name: row["verdict"] for name, row in segments(rows, "region").items()} == {
        "south": "fell",
        "north": "within noise",
        "west": "within noise",
    }
    assert [row["verdict"] for row in rows[1:4]] == ["uneven", "does not explain", "does not explain"]
    kept = sum(data["kept"][:18]), sum(data["kept"][18:])
    direct = stats.chi2_contingency([[each, 18_000 - each] for each in kept], correction=False)
    assert rows[0]["p_value"] == approx(direct.pvalue, rel=1e-6, abs=0)


def test_a_shift_in_mix_is_not_taken_for_a_fall_in_rates():
    data = customers(
        rate=lambda _, __, plan, ___: 0.6 if plan == "basic" else 0.9,
        size=lambda quarter, _, plan, __: 3000 if (quarter, plan) == ("Q2", "basic") else 1000,
    )

    analysis, rows = analysed(explain, data, RETENTION)

    assert analysis.status == "fell beyond noise; best explained by plan"
    assert (rows[1]["verdict"], rows[1]["mix_effect"], rows[1]["rate_effect"]) == (
        "mix shifted",
        approx(-0.075, abs=0.005),
        approx(0, abs=0.01),
    )
    assert segments(rows, "plan")["basic"]["verdict"] == "share rose"
    assert rows[1]["mix_share_of_change"] == approx(1, abs=0.1)


def test_a_cause_in_one_cell_is_found_in_the_cross_of_two_dimensions():
    data = customers(rate=lambda *at: 0.6 if at[:3] == ("Q2", "west", "pro") else 0.8)

    _, rows = analysed(explain, data, RETENTION)

    assert set(rows[1]["dimension"].split(" × ")) == {"region", "plan"}
    assert set(next(iter(segments(rows, rows[1]["dimension"]))).split(" × ")) == {"west", "pro"}


@pytest.mark.parametrize(
    ("data", "change", "status"),
    [
        (customers(), RETENTION, "within noise: "),
        (daily_revenue(lambda *_: 100), REVENUE, "within noise: "),
        (customers(rate=lambda quarter, *_: 0.8 if quarter == "Q1" else 0.7), RETENTION, "fell beyond noise, but none"),
        (
            customers(rate=lambda quarter, _, plan, __: 0.8 if quarter == "Q1" else {"basic": 0.7, "pro": 0.9}[plan]),
            RETENTION,
            "within noise overall, but segments of plan",
        ),
        (customers(), PeriodChange("quarter", "Q1", "Q2", "kept", DIMENSIONS), "noise unknown"),
    ],
)
def test_no_cause_is_named_that_the_data_does_not_show(data, change, status):
    assert analysed(explain, data, change)[0].status.startswith(status)


def test_an_amount_is_judged_by_how_its_days_vary():
    data = daily_revenue(lambda quarter, _, __, channel: 70 if (quarter, channel) == ("Q2", "ads") else 100)

    analysis, rows = analysed(explain, data, REVENUE)

    assert analysis.status == "fell beyond noise; best explained by channel"
    before, after = np.reshape(data["revenue"], (2, 18, 30)).sum(axis=1)
    assert rows[0]["p_value"] == approx(stats.ttest_ind(before, after, equal_var=False).pvalue, rel=1e-6, abs=0)


@pytest.mark.parametrize("per", [None, "customers"])
def test_the_parts_add_up_with_new_lost_missing_and_unlisted_segments(per):
    random = np.random.default_rng(3)
    rows = [(date(2024, 1, 1), city) for city in (*range(15), None)] + [(date(2024, 4, 1), n) for n in range(3, 20)]
    quarter, city = zip(*rows, strict=True)
    data = {
        "quarter": quarter,
        "city": city,
        "kept": random.integers(0, 50, 33),
        "customers": [0, *random.integers(50, 90, 32)],
    }

    _, rows = analysed(
        explain, data, PeriodChange("quarter", "2024-01-01", "2024-04-01", "kept", ["city"], per, counts=True)
    )

    parts = segments(rows, "city")
    assert "(others)" in parts
    assert sum(row["contribution"] for row in parts.values()) == approx(rows[0]["change"])
    assert not per or rows[1]["rate_effect"] + rows[1]["mix_effect"] == approx(rows[0]["change"])


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (PeriodChange("quarter", "Q1", "Q3", "revenue", DIMENSIONS), 'no row has quarter "Q3"'),
        (PeriodChange("quarter", "Q1", "Q1", "revenue", DIMENSIONS), "two different values"),
        (PeriodChange("quarter", "Q1", "Q2", "revenue", ["quarter"]), "is the period"),
        (PeriodChange("quarter", "Q1", "Q2", "revenue", DIMENSIONS, counts=True), "not whole counts"),
    ],
)
def test_a_question_that_does_not_fit_the_rows_is_refused(change, said):
    with pytest.raises(Invalid, match=said):
        analysed(explain, daily_revenue(lambda *_: 100), change)


@pytest.mark.parametrize(
    ("falls", "cause"),
    [
        (lambda store, category: store < 4 and category == 0, {"region", "category"}),
        (lambda store, _: store < 4, {"region"}),
        (lambda store, _: store == 0, {"store"}),
    ],
)
def test_a_dimension_within_another_is_named_only_if_the_cause_is_its_own(falls, cause):
    random = np.random.default_rng(4)
    rows = [
        (side, store // 4, store, category, random.poisson(300 if side and falls(store, category) else 1000))
        for side, store, category in product(range(2), range(16), range(3))
    ]
    data = dict(zip(["side", "region", "store", "category", "orders"], zip(*rows, strict=True), strict=True))

    _, rows = analysed(
        explain, data, PeriodChange("side", "0", "1", "orders", ["store", "region", "category"], counts=True)
    )

    assert set(rows[1]["dimension"].split(" × ")) == cause


def test_a_noisy_cell_that_holds_all_of_a_segments_change_is_still_named():
    data = daily_revenue(lambda *at: (300 if at[:2] == ("Q2", "west") else 900) if at[3] == "shop" else 100)

    _, rows = analysed(explain, data, REVENUE)

    assert set(rows[1]["dimension"].split(" × ")) == {"region", "channel"}


def test_rates_that_all_moved_by_one_proportion_are_not_uneven():
    data = customers(
        rate=lambda quarter, _, plan, __: {"basic": 0.2, "pro": 0.6}[plan] * (1.4 if quarter == "Q2" else 1)
    )

    analysis, rows = analysed(explain, data, RETENTION)

    assert analysis.status == "rose beyond noise, but none of these dimensions explains it"
    assert {row["verdict"] for row in segments(rows, "plan").values()} == {"rose, like the rest"}
