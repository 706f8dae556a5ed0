"""The values that a declared type holds, exactly enough to tell what a copy between two engines would lose."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from sqlglot.tokenizer_core import TokenType

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tokens import tokenize

Kind = Literal["boolean", "number", "float", "text", "binary", "date", "time", "timestamp", "nested", "other", "any"]
"""`nested` has parts that no check can see. `other` is read from text by its engine. `any` is an untyped value."""

_INTEGER_BITS = {
    "tinyint": 8,
    "smallint": 16,
    "int2": 16,
    "smallserial": 16,
    "mediumint": 24,
    "int": 32,
    "integer": 32,
    "int4": 32,
    "serial": 32,
    "bigint": 64,
    "int8": 64,
    "bigserial": 64,
    "hugeint": 128,
}
_NAMES: dict[Kind, str] = {
    "boolean": "bool(ean)?",
    "number": "decimal|numeric|dec|fixed",
    "float": "float[48]?|real|double( precision)?",
    "text": "(n|national )?(var|bp)?char(acter)?( varying)?|(tiny|medium|long|ci)?text|string|clob|name|enum|set",
    "binary": "(var)?binary|(tiny|medium|long)?blob|bytea",
    "date": "date",
    "time": "time( without time zone)?",
    "timestamp": r"datetime|timestamp(tz|_s|_ms|_ns)?( with(out)? time zone)?",
    "nested": "interval.*|struct|map|union|timetz|time with time zone",
}
_FRACTIONS = {"timestamp_s": 0, "timestamp_ms": 3, "timestamp_ns": 9}
_MODIFIERS = re.compile(r"\(.*\)|\b(unsigned|signed|zerofill)\b|\b(character set|charset|collate)\b.*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Domain:
    kind: Kind
    spelled: str
    dialect: Dialect
    bounds: tuple[Decimal, Decimal] | None = None
    """The least and the greatest number."""
    scale: int | None = None
    """Digits after the point, of a number or of seconds. None for any."""
    length: int | None = None
    """The length in characters or bytes, or a float's size in bits."""
    zoned: bool = False
    """An instant, not a reading of some clock."""
    members: tuple[str, ...] = ()
    """The members of MySQL's ENUM or SET, in their order."""
    padded: bool = False
    """The engine fills a short value up to `length`, and so cannot tell what it ended with."""

    @property
    def is_set(self) -> bool:
        return self.spelled.lower().startswith("set")


def domain_of(spelled: str, dialect: Dialect) -> Domain:
    text = spelled.lower()
    name = " ".join(_MODIFIERS.sub(" ", text).split())
    sizes = re.search(r"\(\s*(\d+)\s*(?:,\s*(-?\d+)\s*)?\)", text)
    size, scale = (int(part) if part else None for part in (sizes.groups() if sizes else (None, None)))
    base = Domain("other" if text else "any", spelled, dialect)
    if name.endswith(("]", " array")) or name == "array":
        return replace(base, kind="nested")
    if bounds := _integer_bounds(name, "unsigned" in text or "zerofill" in text, size, dialect):
        return replace(base, kind="number", bounds=(Decimal(bounds[0]), Decimal(bounds[1])), scale=0)
    if name in ("enum", "set") and dialect == "mysql":
        members = (token.text for token in tokenize(spelled, dialect) if token.token_type == TokenType.STRING)
        return replace(base, kind="text", members=tuple(members))
    if name == "money" and dialect == "postgres":
        return _decimal(base, 19, 2)
    match kind := next((kind for kind, pattern in _NAMES.items() if re.fullmatch(pattern, name)), base.kind):
        case "number" if size:
            return _decimal(base, size, scale or 0)
        case "number" if dialect in ("mysql", "duckdb"):
            return _decimal(base, *((10, 0) if dialect == "mysql" else (18, 3)))
        case "float":
            return replace(base, kind=kind, scale=scale, length=_float_bits(name, None if scale else size, dialect))
        case "text" if dialect == "sqlite" and not re.search("char|clob|text", name):
            return base  # SQLite takes any other name, such as STRING, for a kind of number.
        case "text" | "binary" if dialect in ("mysql", "postgres"):  # The embedded engines ignore a length.
            is_fixed = name in ("char", "character", "binary")
            length = size or (1 if is_fixed else None)
            return replace(base, kind=kind, length=length, padded=is_fixed and dialect == "mysql")
        case "time" | "timestamp":
            digits = _FRACTIONS.get(name, size if size is not None else 0 if dialect == "mysql" else 6)
            zoned = name.endswith(("tz", "with time zone")) or (name, dialect) == ("timestamp", "mysql")
            return replace(base, kind=kind, scale=digits, zoned=zoned)
    return replace(base, kind=kind)


def _integer_bounds(name: str, unsigned: bool, size: int | None, dialect: Dialect) -> tuple[int, int] | None:
    if dialect == "sqlite":
        return (-(2**63), 2**63 - 1) if "int" in name else None
    if dialect == "mysql":
        if special := {"bit": (0, 2 ** (size or 1) - 1), "year": (1901, 2155), "serial": (0, 2**64 - 1)}.get(name):
            return special
    elif name.startswith("u"):
        name, unsigned = name[1:], True
    if (bits := _INTEGER_BITS.get(name)) is None:
        return None
    return (0, 2**bits - 1) if unsigned else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def _decimal(base: Domain, precision: int, scale: int) -> Domain:
    greatest = Decimal(f"{'9' * min(precision, 1_000)}e{-scale}")
    return replace(base, kind="number", bounds=(greatest.copy_negate(), greatest), scale=scale)


def _float_bits(name: str, precision: int | None, dialect: Dialect) -> int:
    if dialect == "sqlite":
        return 64
    if name == "float":
        return 32 if (precision or (53 if dialect == "postgres" else 24)) <= 24 else 64
    return 32 if name == "float4" or (name == "real" and dialect != "mysql") else 64
