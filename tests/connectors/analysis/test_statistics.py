"""Each figure agrees with SciPy or NumPy called directly on the same values."""

from datetime import date, timedelta

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from counterfoil.connectors.analysis.correlation import correlate
from counterfoil.connectors.analysis.hypothesis import HypothesisQuestion, compare
from counterfoil.connectors.analysis.profile import profile
from counterfoil.connectors.analysis.trend import trend
from counterfoil.errors import Invalid
from tests.connectors.analysis.tables import analysed

RANDOM = np.random.default_rng(7)
A, B, C = RANDOM.normal(10, 2, 40), RANDOM.normal(11.5, 4, 25), RANDOM.normal(10, 1, 30)
SAMPLES = {"arm": ["a"] * 40 + ["b"] * 25 + ["c"] * 30 + [None], "spend": [*A, *B, *C, 1.0]}
COUNTS = {"arm": ["a", "a", "b", "c"], "kept": [300, 100, 350, 390], "customers": [600, 400, 1000, 1000]}
PAIRS = {"first": A[:25], "second": B}
ANSWERS = {"arm": ["a", "a", "b", "b", "b"], "plan": ["x", "y", "x", "y", "z"], "people": [30, 50, 45, 35, 20]}
RARE = {"arm": ["a"] * 8 + ["b"] * 9, "kept": [True] + [False] * 7 + [True] * 6 + [False] * 3}


def chi_squared(table):
    return stats.chi2_contingency(table, correction=False)


@pytest.mark.parametrize(
    ("data", "test", "question", "direct"),
    [
        (SAMPLES, "means", HypothesisQuestion("spend", "arm", ["a", "b"]), stats.ttest_ind(B, A, equal_var=False)),
        (SAMPLES, "means", HypothesisQuestion("spend", "arm"), stats.f_oneway(A, B, C, equal_var=False)),
        (SAMPLES, "ranks", HypothesisQuestion("spend", "arm", ["c", "a"]), stats.mannwhitneyu(A, C)),
        (SAMPLES, "ranks", HypothesisQuestion("spend", "arm"), stats.kruskal(A, B, C)),
        (PAIRS, "paired", HypothesisQuestion("first", other="second"), stats.ttest_rel(B, A[:25])),
        (
            COUNTS,
            "rates",
            HypothesisQuestion("kept", "arm", ["a", "b"], "customers"),
            chi_squared([[400, 600], [350, 650]]),
        ),
        (
            COUNTS,
            "rates",
            HypothesisQuestion("kept", "arm", (), "customers"),
            chi_squared([[400, 600], [350, 650], [390, 610]]),
        ),
        (RARE, "rates", HypothesisQuestion("kept", "arm"), stats.fisher_exact([[1, 7], [6, 3]])),
        (
            ANSWERS,
            "independence",
            HypothesisQuestion("plan", "arm", (), "people"),
            chi_squared([[30, 50, 0], [45, 35, 20]]),
        ),
    ],
)
def test_a_test_agrees_with_scipy(data, test, question, direct):
    analysis, (row,) = analysed(compare, data, test, question)

    assert (row["statistic"], row["p_value"]) == approx((direct.statistic, direct.pvalue), rel=1e-10, abs=0)
    assert analysis.status == ("significant" if direct.pvalue < 0.05 else "within noise")
    if hasattr(direct, "confidence_interval"):
        assert (row["low"], row["high"]) == approx(tuple(direct.confidence_interval()))


def test_a_difference_of_rates_has_newcombes_interval():
    """The first example of Newcombe's 1998 paper: 56/70 against 48/80."""
    data = {"arm": ["a", "b"], "kept": [48, 56], "of": [80, 70]}

    _, (row,) = analysed(compare, data, "rates", HypothesisQuestion("kept", "arm", other="of"))

    assert (row["difference"], row["low"], row["high"]) == approx((0.2, 0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("data", "test", "question", "said"),
    [
        (SAMPLES, "rates", HypothesisQuestion("spend", "arm"), "must be 0 or 1"),
        (SAMPLES, "means", HypothesisQuestion("arm", "arm"), "not numbers"),
        (SAMPLES, "means", HypothesisQuestion("spent", "arm"), "choose from arm, spend"),
        (SAMPLES, "means", HypothesisQuestion("spend", "arm", ["a", "z"]), 'arm "z"'),
        (COUNTS, "means", HypothesisQuestion("kept", "arm"), "one row a case"),
        ({"arm": ["a", "b"], "kept": [0, 0]}, "rates", HypothesisQuestion("kept", "arm"), "same outcome"),
        ({"arm": [], "kept": []}, "rates", HypothesisQuestion("kept", "arm"), "no rows"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_its_cause(data, test, question, said):
    with pytest.raises(Invalid, match=said):
        analysed(compare, data, test, question)


@pytest.mark.parametrize(("method", "direct"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
def test_correlations_agree_with_scipy_over_the_rows_that_have_both_values(method, direct):
    x, y, z = A[:30], A[:30] + C, C[::-1]
    data = {"x": [*x, None], "y": [*y, float("nan")], "z": [*z, 1.0], "flat": [1] * 31}

    _, rows = analysed(correlate, data, list(data), method)

    found = {(row["x"], row["y"]): row for row in rows}
    for pair, values in {("x", "y"): (x, y), ("x", "z"): (x, z), ("y", "z"): (y, z)}.items():
        assert (found[pair]["coefficient"], found[pair]["p_value"]) == approx(tuple(direct(*values)), rel=1e-9, abs=0)
    assert (rows[0]["verdict"], rows[0]["p_adjusted"]) == ("positive", approx(3 * direct(x, y).pvalue, rel=1e-9, abs=0))
    assert found["x", "flat"]["verdict"] == "constant"


def test_a_trend_agrees_with_scipy_and_counts_a_missing_month():
    places = [0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11]
    values = 3 * np.array(places) + C[:11]

    analysis, (row,) = analysed(
        trend, {"month": [f"2024-{n + 1:02}" for n in places], "sales": values}, "month", "sales"
    )

    direct = stats.linregress(places, values)
    assert (row["slope"], row["p_value"], row["r_squared"]) == approx(
        (direct.slope, direct.pvalue, direct.rvalue**2), rel=1e-9, abs=0
    )
    assert (analysis.status, row["change"]) == ("rising", approx(direct.slope * 11))
    assert any("not taken as zero: 1" in note for note in analysis.notes)


@pytest.mark.parametrize(
    ("values", "status"),
    [
        ([*C[:18], *(C[18:] - 5)], "step down"),
        ([5] * 18 + [6] * 12, "step up"),
        (C, "no clear trend"),
        ([0.1] * 30, "no clear trend"),
    ],
)
def test_a_step_is_told_from_a_slope_and_from_noise(values, status):
    days = [date(2024, 3, 1) + timedelta(n) for n in range(30)]

    analysis, (row,) = analysed(trend, {"day": days, "sales": values}, "day", "sales")

    assert analysis.status == status
    assert row["step_at"] == days[18] or status == "no clear trend"


def test_a_profile_agrees_with_numpy():
    _, (spend, arm) = analysed(profile, {"spend": [*A, None], "arm": ["a"] * 30 + ["b"] * 11})

    assert [spend[name] for name in ("min", "p25", "median", "p75", "max")] == approx(
        np.percentile(A, [0, 25, 50, 75, 100])
    )
    assert (spend["mean"], spend["stddev"], spend["missing"]) == approx((A.mean(), stats.tstd(A), 1))
    assert (arm["distinct"], arm["commonest"], arm["commonest_rows"]) == (2, "a", 30)
