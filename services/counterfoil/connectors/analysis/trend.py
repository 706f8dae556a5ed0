"""Whether a series rises, falls or steps."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from counterfoil.connectors.analysis.analysis import ALPHA, Analysis, Record, left_out, ratio
from counterfoil.connectors.analysis.calendar import on_calendar, shown
from counterfoil.connectors.analysis.table import NUMBERS, AnalysisTable
from counterfoil.errors import Invalid

Series = NDArray[np.float64]
FEWEST_POINTS = 4


def trend(table: AnalysisTable, time: str, value: str, per: str | None = None) -> Analysis:
    is_numbered = table.kind(time) in NUMBERS
    at, top = table.exact_number(time) if is_numbered else table.time(time), table.number(value)
    bottom = table.number(per) if per else "1"
    level = f"fsum({top}) / nullif(fsum({bottom}), 0)" if per else f"fsum({top})"
    points = table.fetch(
        f"SELECT {at}, {level}, count(*) FROM data WHERE {at} NOTNULL AND {top} NOTNULL AND {bottom} NOTNULL "
        f"GROUP BY 1 HAVING {level} NOTNULL ORDER BY 1"
    )
    if len(points) < FEWEST_POINTS:
        raise Invalid("too_few_rows", f"a trend needs {FEWEST_POINTS} points in time; use a finer period")
    times, levels, counts = zip(*points, strict=True)
    step, places = (f"unit of {time}", list(times)) if is_numbered else on_calendar(times)
    if len(set(places)) < len(places):
        raise Invalid("irregular_times", f"{time} holds single moments; use group_result with a `period` first")
    x, y = np.array(places, dtype=float), np.array(levels)

    line, line_errors = _line(x, y)
    place, shift, shift_errors = _shift(y)
    # Each of two shapes gets half of the chance of a false alarm.
    if shift["step_p_value"] < ALPHA / 2 and shift_errors @ shift_errors < line_errors @ line_errors:
        status, errors = "step up" if shift["mean_after"] > shift["mean_before"] else "step down", shift_errors
    elif line["p_value"] < ALPHA / 2:
        status, errors = "rising" if line["slope"] > 0 else "falling", line_errors
    else:
        status, errors = "no clear trend", np.zeros(1)

    ends = {"first": shown(times[0]), "last": shown(times[-1]), "first_value": y[0], "last_value": y[-1]}
    fitted = y - (errors if status.startswith("step") else line_errors)
    moved = fitted[-1] - fitted[0]
    change = {"change": moved, "relative_change": ratio(moved, abs(fitted[0])), "mean": y.mean()}
    record = {"verdict": status, "points": len(y), **ends, **change, **line, "step_at": shown(times[place]), **shift}
    notes = [
        "change is the size of the step if the verdict is one, and otherwise the line's from first to last.",
        "first_value and last_value are single points, noise included.",
        f"slope is the least-squares change in one {step}, with its 95% interval.",
        "step_at begins the likeliest new level; it means nothing unless the verdict is a step.",
        *([f"Rows of the same {time} were added up."] if max(counts) > 1 else []),
        *left_out(table.size - sum(counts)),
        *_doubts(errors, y, missing=0 if is_numbered else places[-1] + 1 - len(places)),
    ]
    return Analysis.of(status, notes, [record])


def _line(x: Series, y: Series) -> tuple[Record, Series]:
    fit = stats.linregress(x, y)
    margin = stats.t.ppf(1 - ALPHA / 2, len(x) - 2) * fit.stderr
    slope = {"slope": fit.slope, "slope_low": fit.slope - margin, "slope_high": fit.slope + margin}
    p_value = 1.0 if _is_flat(y) else fit.pvalue
    return {**slope, "r_squared": fit.rvalue**2, "p_value": p_value}, y - fit.intercept - fit.slope * x


def _shift(y: Series) -> tuple[int, Record, Series]:
    """The split that leaves the least error, tested with a Bonferroni correction for having tried every split."""
    sizes = np.arange(1, len(y))
    explained = np.cumsum(y - y.mean())[:-1] ** 2 / (sizes * (len(y) - sizes))
    place = int(explained.argmax()) + 1
    before, after = y[:place], y[place:]
    errors = np.concatenate([before - before.mean(), after - after.mean()])
    spread = np.sqrt(errors @ errors / (len(y) - 2))
    with np.errstate(divide="ignore", invalid="ignore"):
        test = stats.ttest_ind_from_stats(before.mean(), spread, len(before), after.mean(), spread, len(after))
    p_value = 1.0 if _is_flat(y) else min(1.0, test.pvalue * len(sizes))
    return place, {"mean_before": before.mean(), "mean_after": after.mean(), "step_p_value": p_value}, errors


def _is_flat(y: Series) -> bool:
    return bool(np.ptp(y) <= 1e-12 * np.abs(y).max())


def _doubts(errors: Series, y: Series, missing: int) -> Iterator[str]:
    if missing:
        yield f"Periods without a row, which were skipped and not taken as zero: {missing:,}."
    size = errors @ errors
    if size > 1e-18 * (y @ y) and errors[1:] @ errors[:-1] / size > 2 / np.sqrt(len(errors)):
        yield "Neighbouring points move together (a season, a curve or a drift), so the p-values are too small."
