"""A job's parameter as a person types it, on the command line or in a form."""

import json
import re
from decimal import Decimal

from counterfoil.errors import Invalid

_EXACT = re.compile(r'true|false|0|-?[1-9]\d{0,99}|"[^"\\\x00-\x1f]*"', re.ASCII)
_FRACTION = re.compile(r"-?(0|[1-9]\d*)\.\d+", re.ASCII)


def typed_value(text: str) -> bool | int | float | str:
    """Text is a number only if SQL would be given the same digits, so 007 stays text.

    1.10 is refused, because either reading can be silently wrong: as a number it matches the version 1.1, and as text
    DuckDB rounds it to 1 beside an integer.
    """
    if _EXACT.fullmatch(text):
        value: bool | int | str = json.loads(text)
        return value
    if not _FRACTION.fullmatch(text):
        return text
    if (number := format(Decimal(str(float(text))), "f")) != text:
        advice = f'write {number} for the number, or "{text}" with its double quotes for the text'
        raise Invalid("invalid_parameter", f"the parameter {text} would lose digits as a number; {advice}")
    return float(text)
