"""Each column of a result that is too long to show, in a line."""

from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from counterfoil.connectors.results.rows import Rows

MOST_LISTED = 12
_ORDERED = "integer", "text", "date", "time", "timestamp", "timestamptz"


def outline(rows: Rows, written: Callable[[Any], str]) -> Iterator[str]:
    for name, kind, column in zip(rows.columns, rows.types, zip(*rows.rows, strict=True), strict=True):
        present = [cell for cell in column if cell is not None]
        facts = [f"{len(column) - len(present):,} null"] if len(present) < len(column) else []
        if present and kind not in ("json", "mixed"):
            counts = Counter(present)
            if len(counts) <= MOST_LISTED:
                facts.append(", ".join(f"{written(cell)} ×{count:,}" for cell, count in counts.most_common()))
            else:
                facts += [f"{len(counts):,} distinct", *_range(list(counts), kind, written)]
        yield f"- {name}: {'; '.join(facts) or 'no nulls'}"


def _range(cells: list[Any], kind: str, written: Callable[[Any], str]) -> list[str]:
    if kind in ("decimal", "float"):
        ordered = sorted((cell for cell in cells if not Decimal(cell).is_nan()), key=Decimal)
    else:
        ordered = sorted(cells) if kind in _ORDERED else []
    return [f"{written(ordered[0])} to {written(ordered[-1])}"] if ordered else []
