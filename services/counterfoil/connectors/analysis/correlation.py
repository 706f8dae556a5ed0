"""How columns move together."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from counterfoil.connectors.analysis.analysis import ALPHA, Analysis
from counterfoil.connectors.analysis.table import AnalysisTable
from counterfoil.errors import Invalid

FEWEST_PAIRS = 4


def correlate(table: AnalysisTable, columns: Sequence[str], method: str = "pearson") -> Analysis:
    names = list(dict.fromkeys(map(table.name, columns)))
    if len(names) < 2:
        raise Invalid("too_few_columns", "name at least two different columns")
    values = np.array(table.fetch(f"SELECT {', '.join(map(table.number, names))} FROM data"), dtype=float).T
    pairs = combinations(zip(names, values, strict=True), 2)
    records = [{"x": x, "y": y, **_measure(xs, ys, method)} for (x, xs), (y, ys) in pairs]
    tested = sorted((record for record in records if "p_value" in record), key=lambda record: record["p_value"])
    adjusted = 0.0
    for place, record in enumerate(tested):
        record["p_adjusted"] = adjusted = max(adjusted, min(1.0, record["p_value"] * (len(tested) - place)))
        direction = "positive" if record["coefficient"] > 0 else "negative"
        record["verdict"] = direction if adjusted < ALPHA else "within noise"
    records.sort(key=lambda record: -abs(record.get("coefficient", 0)))
    notes = [
        f"{method.title()}'s coefficient over the rows that have both values; p_adjusted is by Holm's method.",
        "Correlation is not cause: two series that both grow over time always correlate.",
    ]
    found = any(record["p_adjusted"] < ALPHA for record in tested)
    return Analysis.of("correlated" if found else "within noise" if tested else "not testable", notes, records)


def _measure(xs: NDArray[np.float64], ys: NDArray[np.float64], method: str) -> dict[str, Any]:
    both = ~np.isnan(xs) & ~np.isnan(ys)
    xs, ys = xs[both], ys[both]
    if len(xs) < FEWEST_PAIRS or not np.ptp(xs) or not np.ptp(ys):
        return {"rows": len(xs), "verdict": "too few rows" if len(xs) < FEWEST_PAIRS else "constant"}
    if method == "spearman":
        test = stats.spearmanr(xs, ys)
        return {"rows": len(xs), "coefficient": test.statistic, "p_value": test.pvalue}
    test = stats.pearsonr(xs, ys)
    low, high = test.confidence_interval(1 - ALPHA)
    return {"rows": len(xs), "coefficient": test.statistic, "low": low, "high": high, "p_value": test.pvalue}
