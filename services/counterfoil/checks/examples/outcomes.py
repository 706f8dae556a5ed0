"""How rows differed, as data. Importing this loads no SQL library, so the client shares it."""

from collections.abc import Sequence
from dataclasses import dataclass

from counterfoil.checks.report import Status
from counterfoil.sql.findings import Counterexample, Row, Value

MAX_KEPT = 50
MAX_SHOWN = 5
MAX_CELL = 80


@dataclass(frozen=True, slots=True)
class Difference:
    """Between the rows that were wanted, or were there before, and the rows that are there now."""

    table: str
    missing: tuple[Row, ...]
    unexpected: tuple[Row, ...]
    missing_count: int
    unexpected_count: int
    """The counts are whole. The rows are the first few."""

    @classmethod
    def of(cls, table: str, missing: Sequence[Row], unexpected: Sequence[Row]) -> "Difference":
        return cls(table, tuple(missing[:MAX_KEPT]), tuple(unexpected[:MAX_KEPT]), len(missing), len(unexpected))

    def described(self, missing: str, unexpected: str) -> str:
        sides = (missing, self.missing, self.missing_count), (unexpected, self.unexpected, self.unexpected_count)
        return "; ".join(f"{label} {shown(rows, count)}" for label, rows, count in sides if count)


@dataclass(frozen=True, slots=True)
class ExampleResult:
    name: str
    status: Status
    reason: str = ""
    code: str = ""
    """The code of a failure is `example_failed` or `malformed_example`."""
    run: int | None = None
    """The run that failed, from 1, when there are several."""
    line: int = 1
    difference: Difference | None = None


def shown(rows: Sequence[Row], count: int) -> str:
    """Writes the rows as YAML, so that a row can be pasted into an example."""
    listed = (
        "{" + ", ".join(f"{name}: {_cell(value)}" for name, value in row.items()) + "}" for row in rows[:MAX_SHOWN]
    )
    return ", ".join(listed) + (f" and {count - MAX_SHOWN:,} more" if count > MAX_SHOWN else "")


def proof_lines(proof: Counterexample) -> list[str]:
    """A finding's rows, one table to a line, and then what happens on them."""
    tables = [f"{name}: {shown(rows, len(rows))}" for name, rows in proof.rows.items() if rows]
    return [*tables, f"→ {proof.explanation}"]


def _cell(value: Value) -> str:
    if not isinstance(value, str):
        return "null" if value is None else str(value).lower()
    text = value if len(value) <= MAX_CELL else value[:MAX_CELL] + "..."
    is_plain = (
        text.isprintable() and text == text.strip() and text.lower() not in ("", "null") and not set(text) & set(",{}")
    )
    return text if is_plain else repr(text)
