"""Numbers that were typed into a query or into code. `SELECT 42` is no source, and `COUNT(*) + 42` needs a reason."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from counterfoil.platform.reports.cells import CellRange, as_number
from counterfoil.platform.reports.exempt_numbers import ExemptNumbers
from counterfoil.platform.reports.filling import FilledChart, FilledFigure, FilledTable, Filling
from counterfoil.platform.reports.syntax import BECAUSE
from counterfoil.sql.findings import Severity

_USUAL_OFFSETS = frozenset(map(Decimal, ("0", "0.5", "1")))
_UNITS = "0 0.5 1.96 2 7 12 24 28 29 30 31 52 60 90 91 92 365 365.25 366 1024 1440 3600 86400 1048576"
_USUAL_FACTORS = frozenset(map(Decimal, _UNITS.split()))


def constant_faults(filling: Filling, reason: str | None, exempt: ExemptNumbers) -> Iterator[tuple[str, Severity, str]]:
    """Gives the code, severity and message of each."""
    for place in filling.places:
        stored = exempt.origins.results[place.result]
        if place.column is None:
            if stored.tables == ():
                yield "typed_constant", "error", f"{stored.name} reads no table; compute it from the tables"
            continue
        what, constants = (
            f"{stored.name}.{stored.rows.columns[place.column]}",
            exempt.origins.constants[stored.id][place.column],
        )
        if not (constants.always or constants.values or constants.offsets or constants.factors):
            continue
        shown = stored.rows.values()[: len(filling.rows) if isinstance(filling, FilledTable) else None]
        cells = [row[place.column] for row in (shown if place.row is None else [shown[place.row]])]
        if _are_keys(cells, filling, place):
            continue
        typed = filter(constants.holds, cells)
        if any(
            exempt.are_found_in_typed(cell) if isinstance(cell, str) else as_number(cell) is not None for cell in typed
        ):
            advice = f"compute it from the tables, or write the number itself with {BECAUSE}"
            yield "typed_constant", "error", f"{what} holds a constant that was typed into the SQL or code; {advice}"
        elif not reason and any(as_number(cell) is not None for cell in cells):
            # `2025 - birth_year` is an age, and a power of ten only moves the decimal point.
            # `100 - pct` is the rest of a percentage, which a count is not.
            is_count = stored.rows.types[place.column] == "integer" and 100 not in constants.factors
            unusual = constants.offsets - _USUAL_OFFSETS - (set() if is_count else {Decimal(100)})
            offsets = [n for n in unusual if not (exempt.is_given(n) or n in range(1900, 2100))]
            factors = [
                n
                for n in constants.factors - _USUAL_FACTORS
                if not exempt.is_given(n) and n.normalize().as_tuple().digits != (1,)
            ]
            advice = f"which was typed into the SQL or code; compute it, or end the reference with {BECAUSE}"
            if offsets:
                yield "typed_constant", "error", f"{what} is shifted by {min(offsets)}, {advice}"
            elif factors:
                yield "typed_factor", "risk", f"{what} is scaled by {min(factors)}, {advice}"


def _are_keys(cells: Sequence[object], filling: Filling, place: CellRange) -> bool:
    """Whole numbers that only tell the rows apart, such as the weeks of a generated series, are no findings."""
    if isinstance(filling, FilledFigure) or not all(isinstance(cell, int) for cell in cells) or len(set(cells)) < 2:
        return False
    keys = len(filling.places) - len(filling.chart.y) if isinstance(filling, FilledChart) else 1
    return len(filling.places) > 1 and place in filling.places[:keys]
