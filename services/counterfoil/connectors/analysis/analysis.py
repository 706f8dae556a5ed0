"""What every analysis returns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from counterfoil.connectors.results.rows import Rows

ALPHA = 0.05
Record = Mapping[str, Any]


@dataclass(frozen=True)
class Analysis:
    """Only `rows` holds values from the data. The rest can be told to a model that may not see them."""

    status: str
    notes: tuple[str, ...]
    rows: Rows

    @classmethod
    def of(cls, status: str, notes: Iterable[str], records: Sequence[Record]) -> "Analysis":
        """A column that a record lacks is null in it, and so is a number that is not finite."""
        columns = list(dict.fromkeys(name for record in records for name in record))
        rows = [[_plain(record.get(name)) for name in columns] for record in records]
        return cls(status, tuple(notes), Rows.of(columns, rows))


def ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None


def left_out(count: int) -> list[str]:
    return [f"Rows left out for a missing value: {count:,}."] if count else []


def _plain(value: Any) -> Any:
    value = value.item() if type(value).__module__ == "numpy" else value
    if isinstance(value, float):
        # The last digits are rounding noise, but a large sum of money needs them for its cents.
        digits = 12 if abs(value) < 1e6 else 15
        return float(f"{value:.{digits}g}") + 0.0 if math.isfinite(value) else None
    return value
