"""An engine's functions, operators and reserved words, read from the lists in `vocabularies/`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import cast

from counterfoil.sql.binding.types import UNKNOWN, Kind, Type
from counterfoil.sql.dialects import Dialect

RECORDED: tuple[Dialect, ...] = ("postgres", "mysql", "spark", "duckdb", "sqlite")
"""`ops/structure/vocabulary.py` wrote these lists by asking the engines, so they are complete."""
TRANSCRIBED: tuple[Dialect, ...] = ("bigquery", "hive", "snowflake", "tsql")
"""These lists hold only functions. They come from the makers' manuals, so they may have gaps."""
_WIDENS = {
    ("integer", "decimal"),
    ("integer", "float"),
    ("decimal", "float"),
    ("date", "timestamp"),
    ("time", "interval"),
}


@dataclass(frozen=True, slots=True)
class Signature:
    role: str
    """`scalar`, `aggregate`, `ordered` (needs WITHIN GROUP) or `window`; `function` when that was not recorded;
    `later` when only later releases have it."""
    least: int
    most: int | None
    parameters: tuple[str, ...] = ()
    """Kinds of type, `any`, or `other` for a type that has no kind. Empty when they were not recorded."""
    result: str = "any"

    def takes(self, count: int) -> bool:
        return self.least <= count and (self.most is None or count <= self.most)

    def accepts(self, arguments: Sequence[Type]) -> bool:
        return self.takes(len(arguments)) and all(map(_fits, arguments, self.parameters))


@dataclass(frozen=True, slots=True)
class Vocabulary:
    functions: Mapping[str, Sequence[Signature]]
    """Operators are among them, under their symbols."""
    reserved: frozenset[str]

    def result(self, name: str, arguments: Sequence[Type]) -> Type:
        """The type of a call, chosen among the overloads as PostgreSQL chooses."""
        candidates = [each for each in self.functions.get(name, ()) if each.accepts(arguments)]
        if len(candidates) > 1 and all(argument.is_known for argument in arguments):
            best = max(_closeness(each, arguments) for each in candidates)
            candidates = [each for each in candidates if _closeness(each, arguments) == best]
        results = {each.result for each in candidates}
        if len(results) != 1 or results <= {"any", "other"}:
            return UNKNOWN
        return Type(cast(Kind, results.pop()))


def vocabulary(dialect: Dialect) -> Vocabulary | None:
    """What the engine itself reported, for a dialect whose engine was asked."""
    return _read(dialect) if dialect in RECORDED else None


def built_in_functions(dialect: Dialect) -> Mapping[str, Sequence[Signature]]:
    """The dialect's functions by name, recorded or transcribed. It is empty for a dialect that has no list."""
    return _read(dialect).functions if dialect in RECORDED or dialect in TRANSCRIBED else {}


@cache
def _read(dialect: Dialect) -> Vocabulary:
    functions: dict[str, list[Signature]] = {}
    reserved = set()
    text = (files(__package__) / "vocabularies" / f"{dialect}.txt").read_text(encoding="utf-8")
    for name, role, *rest in (line.split() for line in text.splitlines() if not line.startswith("#")):
        if role == "reserved":
            reserved.add(name)
        else:
            functions.setdefault(name, []).append(_signature(role, *rest))
    return Vocabulary(functions, frozenset(reserved))


def _signature(role: str, count: str, parameters: str = "-", result: str = "any") -> Signature:
    least, _, most = count.removesuffix("+").partition("-")
    kinds = () if parameters == "-" else tuple(parameters.split(","))
    return Signature(role, int(least), None if count.endswith("+") else int(most or least), kinds, result)


def _fits(argument: Type, parameter: str) -> bool:
    if parameter == "any" or argument.literal or not argument.is_known:
        return True
    return argument.kind == parameter or (argument.kind, parameter) in _WIDENS


def _closeness(signature: Signature, arguments: Sequence[Type]) -> tuple[int, int]:
    pairs = [
        (a.kind, parameter) for a, parameter in zip(arguments, signature.parameters, strict=False) if not a.literal
    ]
    return sum(kind == parameter for kind, parameter in pairs), sum(parameter == "float" for _, parameter in pairs)
