"""Find labels that only look like numbers: 4.1 and 4.10 are two versions, and would become one value."""

from collections.abc import Sequence

import duckdb

from counterfoil.connectors.files.cells import shown
from counterfoil.connectors.files.column_types import Doubt, Typing
from counterfoil.connectors.files.spellings import Seen, narrowed


def warning_sign(column: str, typing: Typing, seen: Sequence[Seen]) -> str | None:
    """SQL that is true for at least one of any two values that would merge, and for no value of a regular column.

    Of two such values, one ends in a zero and the other has fewer decimals than the column. A program writes either
    a fixed number of decimals or no final zeros, so the sign is whichever the values so far do not show.
    """
    if not typing.type.startswith(("DECIMAL", "DOUBLE")):
        return None
    value = typing.tidied(column) if typing.tidied else column
    if typing.type == "DOUBLE" or not any(item.ends_in_zero for item in seen):
        return rf"CASE WHEN suffix({value}, '0') THEN regexp_matches({value}, '[.,]\d+0$') END"
    scale = int(typing.type.rstrip(")").partition(",")[2])
    return f"{value}[{-scale - 1}] NOT IN ('.', ',')"


def merged_values(db: duckdb.DuckDBPyConnection, rows: str, column: str, typing: Typing) -> Doubt | None:
    """It reads every row. 5 beside 5.00 is no doubt, since no label is written so."""
    decimals = rf"length(regexp_extract({narrowed('written')}, '[.,](\d+)[-)]?$', 1))"
    found = db.execute(f"""
        WITH numbers AS (
            SELECT written, {typing.converted("written")} AS number, {decimals} AS decimals
            FROM (SELECT DISTINCT {column} AS written FROM {rows})
        )
        SELECT arg_min(written, decimals), arg_max(written, decimals) FROM numbers
        WHERE number <> trunc(number) AND decimals > 0
        GROUP BY number HAVING min(decimals) < max(decimals) ORDER BY number LIMIT 1
    """).fetchall()
    if not found:
        return None
    [(short, long)] = found
    cause = f"holds {shown(short)} and {shown(long)}, which would become the same number"
    return Doubt("ambiguous_number", f"{cause}; name it in `number` if they are")
