"""Whether groups differ by more than chance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from counterfoil.connectors.analysis.analysis import ALPHA, Analysis, Record, left_out
from counterfoil.connectors.analysis.table import AnalysisTable
from counterfoil.errors import Invalid

Sample = NDArray[np.float64]
MOST_GROUPS = 200
MOST_CASES = 1e12


@dataclass(frozen=True)
class HypothesisQuestion:
    value: str
    group: str | None = None
    groups: Sequence[str] = ()
    """The values of `group` to compare. By default, all."""
    other: str | None = None
    """The second column of a pair, or the one that counts the cases behind each row."""


@dataclass(frozen=True)
class _Tested:
    method: str
    test: Any
    rows: int
    figures: Record = field(default_factory=dict)
    doubt: str | None = None


def compare(table: AnalysisTable, test: str, question: HypothesisQuestion) -> Analysis:
    with np.errstate(all="ignore"):
        tested = _TESTS[test](table, question)
    if np.isnan(p_value := tested.test.pvalue):
        raise Invalid("no_variation", f"{question.value} does not vary enough to be tested")
    status = "significant" if p_value < ALPHA else "within noise"
    record = {"verdict": status, "test": tested.method, "statistic": tested.test.statistic, "p_value": p_value}
    notes = [f"{tested.method}, two-sided, at 5%. Cases are taken as independent."]
    notes += ["difference is b minus a; low and high are its 95% interval."] if "low" in tested.figures else []
    notes += ["This does not show that there is no difference."] if p_value >= ALPHA else []
    notes += [tested.doubt] if tested.doubt else []
    notes += [] if question.groups else left_out(table.size - tested.rows)
    return Analysis.of(status, notes, [{**record, **tested.figures}])


def _means(table: AnalysisTable, question: HypothesisQuestion) -> _Tested:
    labels, samples, rows = _samples(table, question)
    if len(samples) > 2:
        return _Tested("Welch's ANOVA", stats.f_oneway(*samples, equal_var=False), rows, {"groups": len(samples)})
    a, b = samples
    test = stats.ttest_ind(b, a, equal_var=False)
    figures = _two(labels, (len(a), len(b)), (a.mean(), b.mean()), test.confidence_interval(1 - ALPHA))
    return _Tested("Welch's t-test", test, rows, figures)


def _ranks(table: AnalysisTable, question: HypothesisQuestion) -> _Tested:
    labels, samples, rows = _samples(table, question)
    if len(samples) > 2:
        return _Tested("Kruskal-Wallis test", stats.kruskal(*samples), rows, {"groups": len(samples)})
    a, b = samples
    figures = _two(labels, (len(a), len(b)), (np.median(a), np.median(b)))
    return _Tested("Mann-Whitney U test", stats.mannwhitneyu(b, a), rows, figures, "a and b are medians.")


def _paired(table: AnalysisTable, question: HypothesisQuestion) -> _Tested:
    if not question.other or question.group:
        raise Invalid("invalid_test", "a paired test compares the columns `value` and `other`, without `group`")
    first, second = table.number(question.value), table.number(question.other)
    pairs = table.fetch(f"SELECT {first}, {second} FROM data WHERE {first} NOTNULL AND {second} NOTNULL")
    if len(pairs) < 2:
        raise Invalid("too_few_rows", "a paired test needs two rows that have both values")
    a, b = np.array(pairs).T
    test = stats.ttest_rel(b, a)
    labels, interval = (question.value, question.other), test.confidence_interval(1 - ALPHA)
    return _Tested("Paired t-test", test, len(a), _two(labels, (len(a), len(b)), (a.mean(), b.mean()), interval))


def _rates(table: AnalysisTable, question: HypothesisQuestion) -> _Tested:
    hits, cases = table.number(question.value), table.number(question.other) if question.other else "1"
    fits = f"bool_and({hits} BETWEEN 0 AND {cases} AND {hits} % 1 = 0 AND {cases} % 1 = 0)"
    groups = _groups(table, question, f"sum({hits}), sum({cases}), count(*), {fits}", f"{hits} + {cases}")
    labels, kept, totals, rows, fitting = zip(*groups, strict=True)
    if not all(fitting) or not all(0 < total <= MOST_CASES for total in totals):
        needs = "`value` must be 0 or 1, or a count out of the count in `other`, and each group needs a case"
        raise Invalid("not_counts", f"for a test of rates, {needs}")
    counts = np.array([kept, np.subtract(totals, kept)], dtype=np.int64).T
    if len(labels) > 2:
        return _contingency(counts, sum(rows), {"groups": len(labels)})
    # Newcombe's interval, from Wilson's, holds for rare events too.
    a, b = (stats.binomtest(int(hit), int(total)) for hit, total in zip(kept, totals, strict=True))
    (a_low, a_high), (b_low, b_high) = (test.proportion_ci(1 - ALPHA, "wilson") for test in (a, b))
    below, above = (
        np.hypot(b.statistic - b_low, a_high - a.statistic),
        np.hypot(b_high - b.statistic, a.statistic - a_low),
    )
    interval = b.statistic - a.statistic - below, b.statistic - a.statistic + above
    return _contingency(counts, sum(rows), _two(labels, (a.n, b.n), (a.statistic, b.statistic), interval))


def _independence(table: AnalysisTable, question: HypothesisQuestion) -> _Tested:
    category, cases = table.label(question.value), table.number(question.other) if question.other else "1"
    groups = _groups(table, question, f"list({category}), list({cases})", f"{category} || {cases}")
    places = {label: place for place, label in enumerate({label for _, labels, _ in groups for label in labels})}
    if len(places) > MOST_GROUPS:
        raise Invalid("too_many_groups", f"{question.value} has over {MOST_GROUPS} values; put them in buckets")
    if any(not 0 <= weight <= MOST_CASES or weight % 1 for _, _, weights in groups for weight in weights):
        raise Invalid("not_counts", f"{question.other} must count the cases of each row")
    counts = np.array(
        [np.bincount([places[label] for label in labels], weights, len(places)) for _, labels, weights in groups],
        dtype=np.int64,
    )
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    return _contingency(counts, sum(len(labels) for _, labels, _ in groups), {"groups": len(counts)})


def _contingency(counts: NDArray[np.int64], rows: int, figures: Record) -> _Tested:
    if min(counts.shape) < 2 or not counts.any(axis=0).all():
        raise Invalid("no_variation", "every case has the same outcome, so there is nothing to test")
    test = stats.chi2_contingency(counts, correction=False)
    figures = {**figures, "cramers_v": stats.contingency.association(counts)}
    is_sparse = test.expected_freq.min() < 5
    if is_sparse and counts.shape == (2, 2):
        return _Tested("Fisher's exact test", stats.fisher_exact(counts), rows, figures)
    doubt = "Some expected counts are under 5, so the p-value is rough; merge rare groups." if is_sparse else None
    return _Tested("Chi-squared test", test, rows, figures, doubt)


def _samples(table: AnalysisTable, question: HypothesisQuestion) -> tuple[Sequence[str], list[Sample], int]:
    if question.other:
        raise Invalid("invalid_test", "this test takes one row a case, and no `other`; for counts, test rates")
    value = table.number(question.value)
    labels, lists = zip(*_groups(table, question, f"list({value})", value), strict=True)
    if min(map(len, lists)) < 2:
        raise Invalid("too_few_rows", "each group needs at least two rows: give one row a case, not one a group")
    return labels, [np.array(values) for values in lists], sum(map(len, lists))


def _groups(table: AnalysisTable, question: HypothesisQuestion, aggregates: str, needed: str) -> list[tuple[Any, ...]]:
    if not question.group:
        raise Invalid("invalid_test", "name the column that divides the rows in `group`")
    label, order = table.label(question.group), table.column(question.group)
    rows = f"FROM data WHERE ({needed}) NOTNULL AND {label} NOTNULL"
    found = {
        row[0]: row for row in table.fetch(f"SELECT {label}, {aggregates} {rows} GROUP BY 1 ORDER BY min({order})")
    }
    if unknown := [wanted for wanted in question.groups if wanted not in found]:
        raise Invalid("unknown_group", f'no row with a value has {question.group} "{unknown[0]}"; check its spelling')
    chosen = [found[wanted] for wanted in dict.fromkeys(question.groups or found)]
    if not 2 <= len(chosen) <= MOST_GROUPS:
        raise Invalid("invalid_test", f"a test needs 2 to {MOST_GROUPS} groups of {question.group}")
    return chosen


def _two(labels: Sequence[str], sizes: Sequence[int], levels: Sequence[Any], interval: Sequence[Any] = ()) -> Record:
    names = "group_a", "group_b", "cases_a", "cases_b", "a", "b", "difference", "low", "high"
    return dict(zip(names, (*labels, *sizes, *levels, levels[1] - levels[0], *interval), strict=False))


_TESTS: dict[str, Callable[[AnalysisTable, HypothesisQuestion], _Tested]] = {
    "means": _means,
    "ranks": _ranks,
    "paired": _paired,
    "rates": _rates,
    "independence": _independence,
}
