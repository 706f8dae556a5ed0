from counterfoil.connectors.analysis.table import opened
from counterfoil.connectors.results.rows import Rows


def analysed(function, columns, *arguments):
    """The analysis of these columns, and its rows as dictionaries."""
    plain = [[value.item() if hasattr(value, "item") else value for value in values] for values in columns.values()]
    with opened(Rows.of(columns, zip(*plain, strict=True))) as table:
        analysis = function(table, *arguments)
    return analysis, [dict(zip(analysis.rows.columns, row, strict=True)) for row in analysis.rows.values()]
