"""Tell a total, a subtotal or a remark from a row of data."""

import math
import re
from collections.abc import Sequence

import duckdb

from counterfoil.connectors.files.models import ParsedTable
from counterfoil.sql.literals import quoted

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|[合总總] *[计計])[:：]?", re.IGNORECASE)
_REMARK = re.compile(r"[*#(]|.*[:：]")
_SUBTOTAL = r"(?i)\s*(sub[- ]?totals?|zwischensumme|小 *[计計])[:：]?\s*"
_TOTAL_OF = r"(?i)^(.+?)\s*(?: total| ergebnis|汇总|[小合][计計])$"


def footer_label(row: Sequence[str | None], *, words_are_odd: bool) -> str | None:
    """What the row starts with, if it looks like a footer. `words_are_odd` where the first column holds no prose."""
    first, *others = [value.strip() for value in row if value and value.strip()] or [""]
    is_alone = not others and row[0] and len(row) > 1
    is_remark = is_alone and (_REMARK.match(first) or (words_are_odd and " " in first and any(map(str.isalpha, first))))
    return first if is_remark or _TOTAL.fullmatch(first) else None


def summed_column(db: duckdb.DuckDBPyConnection, rows: str, table: ParsedTable) -> str | None:
    """A column whose last value is the sum of those above it, as in a total with no label or a foreign one.

    A short column may add up by chance, as 1, 2, 3 does, so it counts only if the row also has an empty cell.
    """
    last = f"(FROM {rows} OFFSET {table.rows - 1})"
    [is_empty] = db.execute(f"SELECT COLUMNS(*) IS NULL FROM {last}").fetchall()
    names = [column.name for column in table.columns if column.type.startswith(("BIGINT", "DECIMAL", "DOUBLE"))]
    if not names:
        return None
    numbers = [f"{quoted(name)}::DOUBLE" for name in names]
    facts = ", ".join(f"[sum({each}), max(abs({each})), count(nullif({each}, 0))]" for each in numbers)
    [above] = db.execute(f"SELECT {facts} FROM (FROM {rows} LIMIT {table.rows - 1})").fetchall()
    [values] = db.execute(f"SELECT {', '.join(numbers)} FROM {last}").fetchall()
    least_terms = 2 if any(is_empty) else 4
    for name, value, (total, largest, terms) in zip(names, values, above, strict=True):
        if value and terms >= least_terms and abs(value) > largest and math.isclose(value, total):
            return name
    return None


def subtotal_label(db: duckdb.DuckDBPyConnection, table: str, column: str) -> str | None:
    """A value such as "Subtotal", or "East Total" as Excel writes it where the column also holds "East"."""
    [(found,)] = db.execute(
        f"""
        WITH labels AS (SELECT {quoted(column)} AS label FROM {table}),
        suspects AS (SELECT DISTINCT label FROM labels WHERE regexp_matches(label, '(?i)total|summe|ergebnis|[总计計]'))
        SELECT min(label) FROM suspects
        WHERE regexp_full_match(label, $1) OR nullif(regexp_extract(label, $2, 1), '') IN (FROM labels)
        """,
        [_SUBTOTAL, _TOTAL_OF],
    ).fetchall()
    return str(found) if found else None
