"""How often explain_change names a cause where there is none, and how often it names the one that was planted.

python ops/benchmarks/analysis.py [TRIALS]
"""

import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from itertools import product
from typing import Any

import numpy as np

from counterfoil.connectors.analysis.change.explain import explain
from counterfoil.connectors.analysis.change.periods import PeriodChange
from counterfoil.connectors.analysis.profile import profile
from counterfoil.connectors.analysis.quality import quality
from counterfoil.connectors.analysis.table import opened
from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.sandbox.python import PythonJob, run

DIMENSIONS = {"region": range(6), "plan": range(3), "channel": range(2)}
CELLS = np.array(list(product(*DIMENSIONS.values())))
STARTS = date(2024, 1, 1), date(2024, 4, 1)
Random = np.random.Generator
Shape = Callable[[Random, int, Any, Any], tuple[Any, dict[str, Any]]]
"""From the period, each cell's weight and the factor on its level: each row's cell, and the other columns."""


def counted_totals(random: Random, side: int, weights: Any, factors: Any) -> tuple[Any, dict[str, Any]]:
    customers = random.poisson(20_000 * weights)
    kept = random.binomial(customers, (0.6 + 0.1 * CELLS[:, 1]) * factors)
    return np.arange(len(CELLS)), {"value": kept, "per": customers}


def customers(random: Random, side: int, weights: Any, factors: Any) -> tuple[Any, dict[str, Any]]:
    cells = random.choice(len(CELLS), 4_000, p=weights)
    return cells, {"value": random.binomial(1, ((0.6 + 0.1 * CELLS[:, 1]) * factors)[cells]), "per": cells * 0 + 1}


def daily_amounts(random: Random, side: int, weights: Any, factors: Any) -> tuple[Any, dict[str, Any]]:
    cells, days = np.tile(np.arange(len(CELLS)), 60), np.repeat(np.arange(60), len(CELLS))
    amounts = (weights * factors)[cells] * random.lognormal(8, 0.4, len(cells)) * random.lognormal(0, 0.1, 60)[days]
    return cells, {"value": amounts, "day": np.array([STARTS[side] + timedelta(int(day)) for day in days])}


def orders(random: Random, side: int, weights: Any, factors: Any, count: int = 8_000) -> tuple[Any, dict[str, Any]]:
    cells = np.repeat(np.arange(len(CELLS)), random.poisson(count * weights * factors))
    return cells, {"value": random.lognormal(3 + CELLS[cells, 1] / 2, 0.7)}


SHAPES: dict[str, tuple[Shape, float]] = {
    "rate, totals of 20,000 customers a period": (counted_totals, 0.9),
    "rate, one row for each of 4,000 customers": (customers, 0.8),
    "sum, a row a day and cell": (daily_amounts, 0.8),
    "sum, one row for each of 8,000 orders": (orders, 0.65),
}


def generate(random: Random, shape: Shape, factor: float) -> Rows:
    weights, rows = random.dirichlet(np.full(len(CELLS), 3)), []
    for side in 0, 1:
        cells, columns = shape(random, side, weights, np.where(CELLS[:, 0] == 2, factor**side, 1))
        values = [*CELLS[cells].T.tolist(), *(column.tolist() for column in columns.values())]
        rows += [(side, *row) for row in zip(*values, strict=True)]
    return Rows.of(["period", *DIMENSIONS, *columns], rows)


def status(rows: Rows) -> str:
    is_rate = "per" in rows.columns
    with opened(rows) as table:
        return explain(
            table, PeriodChange("period", "0", "1", "value", list(DIMENSIONS), "per" if is_rate else None, is_rate)
        ).status


def timed(title: str, work: Callable[[], object]) -> None:
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    print(f"{title}: {min(seconds):.2f} s")


def main(trials: int) -> None:
    random = np.random.default_rng(20)
    for title, (shape, factor) in SHAPES.items() if trials else ():
        quiet = [status(generate(random, shape, 1)) for _ in range(trials)]
        planted = [status(generate(random, shape, factor)) for _ in range(trials // 2)]
        changes = np.mean(["beyond noise" in each for each in quiet])
        causes = np.mean(["best explained" in each or "moved apart" in each for each in quiet])
        found = np.mean(["by region" in each or "of region" in each for each in planted])
        print(f"{title}: false change {changes:.1%}, false cause {causes:.1%}, {1 - factor:.0%} fall found {found:.0%}")

    for count in 5_000, 50_000:
        rows = generate(random, lambda *given, count=count: orders(*given, count), 0.9)

        def describe(rows: Rows = rows) -> object:
            with opened(rows) as table:
                return profile(table), quality(table)

        job = PythonJob("result = rows.groupby('region').value.sum()", tables={"rows": rows})
        timed(f"explain_change, {2 * count:,} rows", lambda rows=rows: status(rows))
        timed(f"profile_result and check_quality, {2 * count:,} rows", describe)
        timed(f"run_python, {2 * count:,} rows", lambda job=job: run(job))
    timed("the sandbox, without pandas", lambda: run(PythonJob("result = 1")))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
