"""What each column holds."""

from counterfoil.connectors.analysis.analysis import Analysis, Record
from counterfoil.connectors.analysis.table import NUMBERS, AnalysisTable

_OF_NUMBERS = {
    "min": "min(x)",
    "p25": "quantile_cont(x, 0.25)",
    "median": "median(x)",
    "p75": "quantile_cont(x, 0.75)",
    "max": "max(x)",
    "mean": "favg(x)",
    "stddev": "stddev_samp(x)",
}


def profile(table: AnalysisTable) -> Analysis:
    notes = ["One row a column. Quartiles are interpolated, and stddev is that of a sample."]
    return Analysis.of("profiled", notes, [_profile(table, name) for name in table.types])


def _profile(table: AnalysisTable, name: str) -> Record:
    column, label = table.unambiguous(name), table.label(name)
    present, distinct = table.one(f"SELECT count({column}), count(DISTINCT {column}) FROM data")
    record = {"column": name, "type": table.kind(name), "rows": table.size}
    record |= {"missing": table.size - present, "distinct": distinct}
    if table.kind(name) in NUMBERS:
        figures = table.one(f"SELECT {', '.join(_OF_NUMBERS.values())} FROM (SELECT {table.number(name)} x FROM data)")
        return record | dict(zip(_OF_NUMBERS, figures, strict=True))
    if table.is_time(name):
        time = table.time(name)
        earliest, latest = table.one(f"SELECT arg_min({label}, {time}), arg_max({label}, {time}) FROM data")
        return record | {"earliest": earliest, "latest": latest}
    if not present:
        return record
    top, count = table.one(f"SELECT {label}, count({label}) FROM data GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 1")
    return record | {"commonest": top, "commonest_rows": count}
