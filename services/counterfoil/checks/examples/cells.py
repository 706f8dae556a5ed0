"""One cell, three ways: as a person wrote it, as the engine returned it, and in a form that can be compared."""

import json
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from decimal import Context, Decimal

from counterfoil.sql.findings import Value
from counterfoil.sql.rows.domains import ValueDomain

TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}
NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T]+(\d\d?)(:.*?)(?: ?UTC)?)?")
EXACT = Context(prec=100)
FORMS = {"boolean": "true or false", "date": "2024-03-15", "timestamp": "2024-03-15 10:30:00"}


def for_column(value: Value, domain: ValueDomain) -> Value:
    """A given cell as its column holds it. Raises ValueError rather than guess or round."""
    if value is None or domain.kind not in ("integer", "decimal", "float", "boolean", "date", "timestamp"):
        if domain.choices and value is not None and str(value) not in domain.choices:
            raise ValueError(f'"{value}" is not one of {", ".join(domain.choices)}')
        return value if value is None else _text(value)
    if domain.kind == "boolean":
        typed: object = TRUTHS.get(_text(value).lower())
    else:
        typed = _moment(value) if domain.kind in ("date", "timestamp") else _number(value)
    if typed is None:
        form = FORMS.get(domain.kind, "1234.5, with no separator or unit")
        raise ValueError(f'"{value}" is not a {domain.kind if domain.kind in FORMS else "number"}; write it as {form}')
    if isinstance(typed, Decimal) and domain.kind == "integer" and typed != typed.to_integral_value():
        raise ValueError(f'"{value}" is not a whole number')
    if isinstance(typed, datetime) and domain.kind == "date" and typed.time() != time():
        raise ValueError(f'"{value}" has a time of day, which a date cannot hold')
    return plain(typed.date() if isinstance(typed, datetime) and domain.kind == "date" else typed)


def plain(value: object) -> Value:
    """Gives a value that JSON can hold. A number that a float cannot hold exactly becomes text."""
    if isinstance(value, Decimal):
        if value == value.to_integral_value():
            return int(value)
        return float(value) if Decimal(repr(float(value))) == value else canonical(value)
    if isinstance(value, float):
        return float(f"{value:.12g}") if value - value == 0 else str(value)
    if isinstance(value, datetime):
        return _in_utc(value).isoformat(" ")
    return value if value is None or isinstance(value, str | int) else canonical(value)


def canonical(value: object) -> str | None:
    """Equal for values that a person would call equal: 1.50 and 1.5, a date and its midnight."""
    if isinstance(value, float):
        value = Decimal(f"{value:.12g}")
    if isinstance(value, Decimal):
        return f"{value.normalize(EXACT):f}" if value else "0"
    if isinstance(value, datetime):
        return _in_utc(value).isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, list | dict):
        return json.dumps(value, default=plain, ensure_ascii=False)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else _text(value)


def canonical_like(expected: Value, sample: object) -> str | None:
    """An expected cell, read as the type of a value that its column returned."""
    if expected is None:
        return None
    typed: object = None
    if isinstance(sample, bool):
        typed = TRUTHS.get(_text(expected).lower())
    elif isinstance(sample, int | float | Decimal):
        typed = _number(expected)
        typed = float(typed) if isinstance(sample, float) and typed is not None else typed
    elif isinstance(sample, date):
        typed = _moment(expected)
    elif isinstance(sample, list | dict):
        with suppress(ValueError, RecursionError):
            typed = json.loads(str(expected))
    return canonical(expected if typed is None else typed)


def rounds_to(expected: str | None, actual: str | None) -> bool:
    """Engines cut an endless fraction at different places, so 0.3333 stands for a third. Fewer digits do not."""
    if expected is None or actual is None or not (NUMBER.fullmatch(expected) and NUMBER.fullmatch(actual)):
        return False
    digits, returned = (len(number.partition(".")[2]) for number in (expected, actual))
    return (
        digits >= 4
        and returned > 4
        and abs(Decimal(expected) - Decimal(actual)) * 2 <= Decimal(10) ** -min(digits, returned)
    )


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _number(value: Value) -> Decimal | None:
    text = _text(value).strip()
    text = {"true": "1", "false": "0"}.get(text.lower(), text)
    return Decimal(text) if NUMBER.fullmatch(text) else None


def _moment(value: Value) -> datetime | None:
    text = _text(value).strip()
    if match := YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = match.groups()
        text = f"{year}-{month:0>2}-{day:0>2}" + (f" {hour:0>2}{rest}" if hour else "")
    with suppress(ValueError, OverflowError):
        return _in_utc(datetime.fromisoformat(text))
    return None


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
