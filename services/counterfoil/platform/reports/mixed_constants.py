"""Constants that are mixed with data. `COUNT(*) + 42` is any number that one likes, and `* 1.2` an assumption."""

from collections.abc import Iterator
from decimal import Decimal

from counterfoil.platform.reports.exempt_numbers import ExemptNumbers
from counterfoil.platform.reports.origins import Constants
from counterfoil.sql.findings import Finding

_USUAL_OFFSETS = frozenset(map(Decimal, ("0", "0.5", "1", "100")))
_UNITS = "0 0.5 1.96 2 7 12 24 28 29 30 31 52 60 90 91 92 365 365.25 366 1024 1440 3600 86400 1048576"
_USUAL_FACTORS = frozenset(map(Decimal, _UNITS.split()))


def mixing_faults(what: str, constants: Constants, exempt: ExemptNumbers, line: int) -> Iterator[Finding]:
    """`what` names the cited column."""
    offsets = {number for number in constants.offsets - _USUAL_OFFSETS if not exempt.is_given(number)}
    factors = {number for number in constants.factors - _USUAL_FACTORS if not exempt.is_given(number)}
    # `2025 - birth_year` is an age, and a power of ten only moves the decimal point.
    if offsets := {number for number in offsets if number not in range(1900, 2100)}:
        message = (
            f"{what} is shifted by {min(offsets)}, which was typed into the SQL or code; compute it from the tables"
        )
        yield Finding("typed_constant", "error", "logic", message, line)
    elif factors := {number for number in factors if number.normalize().as_tuple().digits != (1,)}:
        cause = f"{what} is scaled by {min(factors)}, which neither the tables, the user nor a registered metric gave"
        yield Finding(
            "typed_factor", "risk", "logic", f"{cause}; compute it, or state it in a report as an assumption", line
        )
