"""Make a value fit its column unchanged, or refuse it. Engines round and cut without a word, so none is left to."""

import math
import re
from collections.abc import Callable
from datetime import UTC, datetime, time
from decimal import Decimal
from functools import partial
from zoneinfo import ZoneInfo

from counterfoil.connectors.floats import as_single, shortest_single
from counterfoil.sql.sync.domains import Domain
from counterfoil.sql.sync.losses import float_bits, loss

Fit = Callable[[str | bytes], str | bytes]
"""Raises ValueError or ArithmeticError, with `Misfit` for a cause that may be shown."""

_TRUTHS = {"true": "1", "t": "1", "false": "0", "f": "0"}
_FRACTION = re.compile(r"(?<=:\d\d)[.,](\d+)")
_MOMENT = re.compile(r"\d{4}-?\d\d-?\d\d($|[T ])")
_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*", re.IGNORECASE | re.ASCII)


class Misfit(ValueError):
    """Its message never quotes the value, which those who read a run's error may not be meant to see."""


def fitting(source: Domain, target: Domain, zone: ZoneInfo) -> Fit | None:
    """Returns None when every value can pass as it is."""
    if target.kind == "binary":
        return lambda value: _short_enough(target, _bytes(source, value))
    if not (loss(source, target) or target.members or target.padded or _is_respelled(source, target, zone)):
        return None
    fits: dict[str, Callable[[str], str]] = {
        "boolean": _truth,
        "number": partial(_number, target),
        "float": partial(_number, target),
        "date": partial(_moment, source, target, zone),
        "timestamp": partial(_moment, source, target, zone),
        "time": partial(_time, target),
    }
    fit = fits.get(target.kind) or partial(_text, source, target)
    if source.kind in ("binary", "any"):
        return lambda value: fit(_bytes(source, value).decode())
    return lambda value: fit(str(value))


def _is_respelled(source: Domain, target: Domain, zone: ZoneInfo) -> bool:
    if source.kind in ("binary", "any"):
        return True
    if target.kind == "timestamp":
        return source.kind == "date" or (source.zoned != target.zoned and zone.key != "UTC")
    if target.kind in ("text", "other"):
        return source.kind == "boolean" or source.zoned or (target.kind, target.dialect) == ("other", "sqlite")
    # SQLite would keep a NaN as NULL.
    return target.dialect == "sqlite" and (source.kind == "float" or source.dialect == "postgres")


def _bytes(source: Domain, value: str | bytes) -> bytes:
    if isinstance(value, bytes):
        return value
    return bytes.fromhex(value[2:]) if source.kind == "binary" else value.encode()


def _short_enough(target: Domain, value: bytes) -> bytes:
    if target.length and len(value) > target.length:
        raise Misfit(f"it has {len(value)} bytes")
    if target.padded and len(value) != target.length:
        raise Misfit(f"it has {len(value)} bytes, and would be filled up with zeros")
    return value


def _text(source: Domain, target: Domain, value: str) -> str:
    if source.kind == "boolean":
        value = "true" if value == "1" else "false"
    elif source.zoned and value[-1].isdigit():
        value += "+00:00"
    if target.length and len(value) > target.length:
        raise Misfit(f"it has {len(value)} characters")
    if target.padded and value.endswith(" ") and not source.spelled.lower().startswith(("character(", "bpchar")):
        raise Misfit("the spaces at its end would be dropped")
    if target.members and not _is_member(target, value):
        raise Misfit("it is not spelled as the column's members are")
    is_numeric = (target.kind, target.dialect) == ("other", "sqlite") and _NUMBER.fullmatch(value)
    if is_numeric and not re.fullmatch(r"0|-?[1-9]\d{0,17}", value):
        raise Misfit("SQLite would keep it as a number, spelled otherwise")
    return value


def _is_member(target: Domain, value: str) -> bool:
    """MySQL would take a number for a member's position, ignore case, and put a set's members in its own order."""
    if not target.is_set:
        return value in target.members
    given = value.split(",")
    return value == ",".join(member for member in target.members if member in given)


def _truth(value: str) -> str:
    if (number := Decimal(_TRUTHS.get(value.lower(), value))) not in (0, 1):
        raise Misfit("it is neither 0 nor 1")
    return str(int(number))


def _number(target: Domain, value: str) -> str:
    number = Decimal(value)
    if not number.is_finite():
        if target.dialect == "postgres" or (target.kind, target.dialect) == ("float", "duckdb"):
            return value
        raise Misfit("it is not a finite number")
    if not _NUMBER.fullmatch(value) or abs(number.adjusted()) > 200_000:
        raise ValueError
    if target.bounds and not target.bounds[0] <= number <= target.bounds[1]:
        raise Misfit("it is out of range")
    whole, _, fraction = f"{number:f}".partition(".")
    kept = fraction.rstrip("0")
    if target.scale is not None and (len(kept) > max(target.scale, 0) or not whole.endswith("0" * -target.scale)):
        raise Misfit("it would be rounded")
    if (bits := float_bits(target)) and not _survives(number, bits, as_integer=target.kind == "number" and not kept):
        raise Misfit(f"a {bits}-bit float would round it")
    if target.kind == "float":
        return value
    fraction = fraction if target.scale is None else kept
    return f"{whole}.{fraction}" if fraction and (kept or target.dialect != "sqlite") else whole


def _survives(number: Decimal, bits: int, *, as_integer: bool) -> bool:
    """Says whether the float is this very number, or reads back as it."""
    if as_integer and -(2**63) <= number < 2**63:
        return True
    double = float(number)
    if not math.isfinite(double):
        return False
    if bits == 64:
        return number in (Decimal(repr(double)), Decimal(double))
    return number in (Decimal(shortest_single(double)), Decimal(repr(as_single(double))))


def _moment(source: Domain, target: Domain, zone: ZoneInfo, value: str) -> str:
    if value.lstrip("-") == "infinity" and target.dialect in ("postgres", "duckdb"):
        return value
    whole, fraction = _split_fraction(target, value)
    if not _MOMENT.match(whole):  # Python would find a date in the digits of some Unix times.
        raise ValueError
    moment = datetime.fromisoformat(whole)
    if source.zoned:
        moment = moment.replace(tzinfo=UTC)
    if moment.tzinfo:
        moment = moment.astimezone(UTC if target.zoned else zone)
    elif target.zoned:
        moment = moment.replace(tzinfo=zone)
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise Misfit(f"the clocks of {zone.key} showed that time twice or never")
        moment = moment.astimezone(UTC)
    if target.kind == "timestamp":
        return moment.replace(tzinfo=None).isoformat(" ") + fraction
    if moment.time() != time():
        raise Misfit("it has a time of day")
    return moment.date().isoformat()


def _time(target: Domain, value: str) -> str:
    whole, fraction = _split_fraction(target, value)
    if not re.fullmatch(r"-?\d+:\d\d(:\d\d)?", whole):
        raise ValueError
    return whole + fraction


def _split_fraction(target: Domain, value: str) -> tuple[str, str]:
    """Python would drop the seventh decimal of a second, so the fraction never goes through it."""
    if (found := _FRACTION.search(value)) is None:
        return value, ""
    if len(digits := found[1].rstrip("0")) > (target.scale or 0):
        raise Misfit("its fraction of a second would be rounded")
    return value[: found.start()] + value[found.end() :], f".{digits}" if digits else ""
