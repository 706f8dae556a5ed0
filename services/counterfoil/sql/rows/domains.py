"""The values that a column can hold. While rows are worked out, numbers are Decimal and dates are datetime."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal, InvalidOperation
from functools import lru_cache

from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.binding.types import Kind, written_type
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Value

Scalar = str | bool | Decimal | datetime | None
DAY = "%Y-%m-%d"
COMPACT_DAY = "%Y%m%d"
MOMENT = "%Y-%m-%d %H:%M:%S"
_MOMENT = re.compile(r"(\d{4})[-/]?(\d\d)(?:[-/]?(\d\d)(?:[ T]?(\d\d)(?::?(\d\d)(?::?(\d\d))?)?)?)?(?:[.+Z].*)?")
_CEILINGS = {exp.DType.TINYINT: 2**7, exp.DType.SMALLINT: 2**15, exp.DType.INT: 2**31}
_CONSTANTS: dict[Kind, str] = {"time": "12:00:00", "interval": "1 day", "json": "{}", "array": "[]", "map": "{}"}


@dataclass(frozen=True, slots=True)
class ValueDomain:
    kind: Kind
    length: int | None = None
    ceiling: int = 2**63
    scale: int = 2
    choices: tuple[str, ...] = ()
    plain_items: bool = False
    """An array of text or numbers."""

    def fit(self, value: Scalar) -> Scalar:
        """The nearest value that the column can hold, or None when there is none."""
        if self.kind in ("integer", "decimal", "float"):
            number = as_number(value)
            return round(number, self.scale) if number is not None and abs(number) < self.ceiling else None
        if self.kind in ("date", "timestamp"):
            moment = as_moment(value)
            return midnight(moment) if moment and self.kind == "date" else moment
        if self.kind == "boolean":
            return bool(value) if isinstance(value, bool | Decimal) else {"true": True, "false": False}.get(str(value))
        if value is None or (self.kind == "uuid" and len(str(value)) != 36):
            return None
        text = as_text(value)
        return text if len(text) <= (self.length or len(text)) and text in (self.choices or (text,)) else None

    def sample(self, name: str, serial: int, number: int, moment: datetime) -> Scalar:
        """A plain value, which differs with `serial` where the column allows."""
        if self.choices:
            return self.choices[(serial - 1) % len(self.choices)]
        options: tuple[Scalar, ...]
        if self.kind in ("integer", "decimal", "float"):
            options = Decimal(number), Decimal(serial), Decimal(serial) / 100, Decimal(0)
        elif self.kind in ("date", "timestamp", "boolean"):
            options = (True,) if self.kind == "boolean" else (moment,)
        elif self.kind == "uuid":
            options = (f"00000000-0000-4000-8000-{serial:012}",)
        elif self.plain_items:
            options = (f"[{serial}]",)
        else:
            options = _CONSTANTS.get(self.kind, f"{name} {serial}"), str(serial), chr(ord("A") + serial % 26)
        return next((fitted for option in options if (fitted := self.fit(option)) is not None), None)

    def written(self, value: Scalar) -> Value:
        fitted = self.fit(value)
        if isinstance(fitted, Decimal):
            return int(fitted) if fitted == int(fitted) else float(fitted)
        if isinstance(fitted, datetime):
            return fitted.date().isoformat() if self.kind == "date" else fitted.isoformat(" ", "seconds")
        return fitted


@lru_cache(maxsize=4096)
def domain_of(declared: str, dialect: Dialect) -> ValueDomain:
    try:
        node = exp.DataType.build(declared, dialect=dialect, udt=True)
    except (SqlglotError, ValueError):
        return ValueDomain("text")
    kind = written_type(node).kind
    sizes = [int(part.name) for part in node.expressions if part.name.isdigit()]
    if node.this in (exp.DType.ENUM, exp.DType.SET, exp.DType.ENUM8, exp.DType.ENUM16):
        literals = (
            literal.name for part in node.expressions for literal in part.find_all(exp.Literal) if literal.is_string
        )
        return ValueDomain("text", choices=tuple(literals))
    if node.this in (exp.DType.MONEY, exp.DType.SMALLMONEY):
        return ValueDomain("decimal")
    if node.this is exp.DType.BIT or (kind == "boolean" and dialect in ("mysql", "sqlite")):
        return ValueDomain("integer", ceiling=2, scale=0)
    if kind == "integer":
        return ValueDomain(kind, ceiling=_CEILINGS.get(node.this, 2**63), scale=0)
    if kind == "decimal" and sizes:
        scale = sizes[1] if len(sizes) > 1 else 0
        return ValueDomain(kind, ceiling=min(10 ** max(sizes[0] - scale, 0), 2**63), scale=min(scale, 6))
    if kind == "array":
        items = {written_type(item).kind for item in node.expressions if isinstance(item, exp.DataType)}
        return ValueDomain(kind, plain_items=bool(items & {"text", "integer", "decimal", "float"}))
    if kind == "date" and dialect == "oracle":
        return ValueDomain("timestamp")
    return ValueDomain("text" if kind == "unknown" else kind, length=sizes[0] if sizes and kind == "text" else None)


def as_number(value: object) -> Decimal | None:
    if isinstance(value, Decimal | bool | str):
        with suppress(InvalidOperation):
            return number if (number := Decimal(value)).is_finite() and abs(number.adjusted()) < 40 else None
    return None


def as_moment(value: object) -> datetime | None:
    if isinstance(value, datetime):
        return value
    return _parsed_moment(str(value)) if isinstance(value, str | Decimal) else None


@lru_cache(maxsize=1024)
def _parsed_moment(text: str) -> datetime | None:
    if match := _MOMENT.fullmatch(text):
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
        with suppress(ValueError):
            return datetime(year, month, day or 1, hour, minute, second)
    return None


def as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.strftime(DAY if value == midnight(value) else MOMENT)
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)


def midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0)
