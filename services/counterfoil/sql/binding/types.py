"""Types, as coarse as the checks need them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.sql.dialects import Dialect

Kind = Literal[
    "unknown",
    "null",
    "boolean",
    "integer",
    "decimal",
    "float",
    "text",
    "binary",
    "date",
    "time",
    "timestamp",
    "interval",
    "json",
    "uuid",
    "array",
    "map",
    "struct",
]
NUMERIC: tuple[Kind, ...] = ("integer", "decimal", "float")
"""From the narrowest to the widest."""


@dataclass(frozen=True, slots=True)
class Type:
    kind: Kind
    """`unknown` whenever there is doubt, so that no rule builds an error on a guess."""
    element: "Type | None" = None
    """An array's elements, or a map's values."""
    key: "Type | None" = None
    fields: tuple[tuple[str, "Type"], ...] = ()
    """A struct's members. Empty when they are unknown."""
    literal: bool = False
    """A quoted constant, which many engines read as whatever type its context needs."""

    @property
    def is_numeric(self) -> bool:
        return self.kind in NUMERIC

    @property
    def is_known(self) -> bool:
        return self.kind not in ("unknown", "null")


UNKNOWN = Type("unknown")
NULL = Type("null")
BOOLEAN = Type("boolean")
INTEGER = Type("integer")
DECIMAL = Type("decimal")
FLOAT = Type("float")
TEXT = Type("text")
QUOTED = Type("text", literal=True)
DATE = Type("date")
TIME = Type("time")
TIMESTAMP = Type("timestamp")
INTERVAL = Type("interval")

_NAMES: dict[Kind, str] = {
    "boolean": "BOOLEAN",
    "integer": r"U?(TINY|SMALL|MEDIUM|BIG)?INT(128|256)?|(SMALL|BIG)?SERIAL|YEAR",
    "decimal": r"U?(BIG)?DECIMAL\d*",
    "float": "FLOAT|U?DOUBLE",
    "text": "N?(VAR|BP)?CHAR|(TINY|MEDIUM|LONG)?TEXT|FIXEDSTRING|NAME",
    "binary": "(VAR)?BINARY|(TINY|MEDIUM|LONG)?BLOB",
    "date": "DATE(32)?",
    "time": "TIME(TZ)?",
    "timestamp": r"TIMESTAMP\w*|(SMALL)?DATETIME\d*",
    "interval": "INTERVAL",
    "json": "JSONB?",
    "uuid": "UUID",
}
_SCALARS = {
    member: Type(kind) for member in exp.DType for kind, pattern in _NAMES.items() if re.fullmatch(pattern, member.name)
}


@lru_cache(maxsize=4096)
def declared_type(text: str, dialect: Dialect) -> Type:
    """The type that a column definition names."""
    if not text:
        return UNKNOWN
    try:
        return written_type(exp.DataType.build(text, dialect=dialect, udt=True))
    except (SqlglotError, ValueError):
        return UNKNOWN


def written_type(node: exp.Expr | None) -> Type:
    if not isinstance(node, exp.DataType):
        return UNKNOWN
    name, inner = node.this, node.expressions
    if isinstance(name, exp.Interval):
        return INTERVAL
    if name is exp.DType.ARRAY:
        return Type("array", written_type(inner[0]) if inner else UNKNOWN)
    if name is exp.DType.MAP and len(inner) == 2:
        return Type("map", written_type(inner[1]), written_type(inner[0]))
    if name is exp.DType.STRUCT:
        named = all(isinstance(member, exp.ColumnDef) for member in inner)
        return Type("struct", fields=tuple((m.name, written_type(m.args.get("kind"))) for m in inner if named))
    if name is exp.DType.LOWCARDINALITY and inner:
        return written_type(inner[0])
    return _SCALARS.get(name, UNKNOWN) if isinstance(name, exp.DType) else UNKNOWN


def common_type(types: list[Type]) -> Type:
    """The type of a value that may come from any of several places, such as the branches of a CASE."""
    firm = [each for each in types if each.kind != "null" and not each.literal]
    quoted = any(each.literal for each in types)
    if not firm:
        return TEXT if quoted else NULL if types else UNKNOWN
    kinds = {each.kind for each in firm}
    if len(kinds) == 1:
        return firm[0] if all(each == firm[0] for each in firm) else Type(firm[0].kind)
    if kinds <= set(NUMERIC):
        return Type(max(kinds, key=NUMERIC.index))
    return TIMESTAMP if kinds == {"date", "timestamp"} else UNKNOWN
