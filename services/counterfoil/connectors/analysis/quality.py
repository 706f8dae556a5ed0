"""Missing values, duplicates, outliers and gaps in dates."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from counterfoil.connectors.analysis.analysis import Analysis, Record
from counterfoil.connectors.analysis.calendar import on_calendar, shown
from counterfoil.connectors.analysis.table import NUMBERS, AnalysisTable

FENCE = 3
"""The unit is the interquartile range. The usual 1.5 flags part of every skewed column, and most amounts are skewed."""


def quality(table: AnalysisTable, key: Sequence[str] = ()) -> Analysis:
    records = [_duplicates(table, "duplicate_rows", list(table.types))]
    records += [_duplicates(table, "duplicate_keys", key)] if key else []
    records += [record for name in table.types for record in _of_column(table, name)]
    records.sort(key=lambda record: not record["found"])
    notes = [
        "One row a check, those that found something first. Blank text and NaN count as missing.",
        f"Outliers lie over {FENCE} interquartile ranges beyond the quartiles, and high ones in logarithms too.",
    ]
    found = {record["check"] for record in records if record["found"]}
    if found == {"outliers"}:
        return Analysis.of("only outliers found, which may well be true values", notes, records)
    return Analysis.of("problems found" if found else "no problems found", notes, records)


def _duplicates(table: AnalysisTable, check: str, names: Sequence[str]) -> Record:
    columns = ", ".join(map(table.unambiguous, names))
    (distinct,) = table.one(f"SELECT count(*) FROM (SELECT DISTINCT {columns} FROM data)")
    return _record(check, ", ".join(names) if check == "duplicate_keys" else None, table.size - distinct, table.size)


def _of_column(table: AnalysisTable, name: str) -> Iterator[Record]:
    (missing,) = table.one(f"SELECT count(*) FROM data WHERE coalesce(trim({table.label(name)}), '') = ''")
    yield _record("missing", name, missing, table.size)
    if missing < table.size and table.kind(name) in NUMBERS:
        yield from _outliers(table, name, table.size - missing)
    elif table.is_time(name):
        yield _gaps(table, name)


def _outliers(table: AnalysisTable, name: str, present: int) -> Iterator[Record]:
    number = table.number(name)
    ((lower, middle, upper),) = table.one(f"SELECT quantile_cont({number}, [0.25, 0.5, 0.75]) FROM data")
    if lower < upper:  # Otherwise it is a flag, or mostly one value, and every other value would count.
        low, high = lower - FENCE * (upper - lower), upper + FENCE * (upper - lower)
        if lower > 0:  # Amounts and durations have a long tail, which is ordinary on a scale of ratios.
            high = max(high, upper * (upper / lower) ** FENCE)
        found, least, most, worst = table.one(
            f"SELECT count(*), min({number}), max({number}), arg_max({number}, abs({number} - ?)) "
            f"FROM data WHERE {number} NOT BETWEEN ? AND ?",
            middle,
            low,
            high,
        )
        sides = []
        if found and least < low:
            sides.append(f"below {low:.6g}")
        if found and most > high:
            sides.append(f"above {high:.6g}")
        detail = f"{' or '.join(sides)}; the farthest is {worst:.10g}" if found else None
        yield _record("outliers", name, found, present, detail)


def _gaps(table: AnalysisTable, name: str) -> Record:
    time = table.unambiguous(name) if table.kind(name) == "timestamptz" else table.time(name)
    times = [at for (at,) in table.fetch(f"SELECT DISTINCT {time} FROM data WHERE {time} IS NOT NULL ORDER BY 1")]
    step, places = on_calendar(times)
    gaps = [(later - place - 1, index) for index, (place, later) in enumerate(pairwise(places)) if later > place + 1]
    detail = None
    if gaps:
        length, index = max(gaps)
        between = f"between {shown(times[index])} and {shown(times[index + 1])}"
        detail = f"{step}s without a row; the longest gap is {length}, {between}"
    return _record("date_gaps", name, sum(length for length, _ in gaps), places[-1] + 1, detail)


def _record(check: str, column: str | None, found: int, among: int, detail: str | None = None) -> Record:
    return {"check": check, "column": column, "found": found, "among": among, "share": found / among, "detail": detail}
