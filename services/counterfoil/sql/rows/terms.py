"""Expressions over cells whose values are still being chosen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Final

from counterfoil.sql.rows.domains import Scalar, ValueDomain
from counterfoil.sql.tables import Column

UNKNOWN: Final = object()
"""The value of what cannot be worked out here. A condition on it is left to luck."""


@dataclass(eq=False, slots=True)
class Variable:
    """One value, shared by the cells that must be equal."""

    cells: "list[Cell]"
    value: Scalar = None
    is_chosen: bool = False
    is_fixed: bool = False


@dataclass(eq=False, slots=True)
class Cell:
    column: Column
    domain: ValueDomain
    is_key: bool
    holds: str | None = None
    """When the script uses this text as something else, this is `number` or a date's format."""
    variable: Variable = field(init=False)

    def __post_init__(self) -> None:
        self.variable = Variable([self])


@dataclass(eq=False, slots=True)
class CallTerm:
    name: str
    function: Callable[..., object]
    arguments: "tuple[Term, ...]"
    takes_null: bool = False
    size: int = field(init=False)
    """How many steps it takes to evaluate. Terms are shared, so this can double with each CTE."""
    reads_cells: bool = field(init=False)
    known: "Constant | None" = field(init=False, default=None)
    """The value of one that reads no cell. A search would otherwise work out the same dates thousands of times."""

    def __post_init__(self) -> None:
        self.size, self.reads_cells = 1, False
        for argument in self.arguments:
            if isinstance(argument, CallTerm):
                self.size += argument.size
                self.reads_cells |= argument.reads_cells
            else:
                self.size += 1
                self.reads_cells |= isinstance(argument, Cell)


@dataclass(frozen=True, slots=True)
class Constant:
    value: object


Term = Cell | CallTerm | Constant
OPAQUE = Constant(UNKNOWN)
NULL = Constant(None)


def evaluate(term: Term) -> Any:
    if isinstance(term, Cell):
        return term.variable.value
    if isinstance(term, Constant):
        return term.value
    if term.reads_cells:
        return _called(term)
    term.known = term.known or Constant(_called(term))
    return term.known.value


def _called(term: CallTerm) -> object:
    values = [evaluate(argument) for argument in term.arguments]
    if not term.takes_null and None in values:
        return None
    if term.name not in ("and", "or") and UNKNOWN in values:
        return UNKNOWN
    try:
        return term.function(*values)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return UNKNOWN


def shortfall(condition: Term) -> int:
    """How many comparisons keep a condition from being true."""
    if isinstance(condition, CallTerm) and condition.name in ("and", "or"):
        return (sum if condition.name == "and" else min)(map(shortfall, condition.arguments))
    return int(not evaluate(condition))


def parts(term: Term) -> Iterator[Term]:
    seen, pending = set(), [term]
    while pending:
        if id(part := pending.pop()) not in seen:
            seen.add(id(part))
            yield part
            pending += reversed(part.arguments) if isinstance(part, CallTerm) else ()


def all_of(*terms: Term) -> Term:
    return CallTerm("and", lambda *values: _settled(values, False), terms, takes_null=True)


def any_of(*terms: Term) -> Term:
    return CallTerm("or", lambda *values: _settled(values, True), terms, takes_null=True)


def is_known(term: Term) -> Term:
    return CallTerm("is", lambda value: value is not None, (term,), takes_null=True)


def is_not_false(term: Term) -> Term:
    return any_of(term, is_not_true(is_known(term)))


def is_not_true(term: Term) -> Term:
    return CallTerm("is", lambda value: not value, (term,), takes_null=True)


def _settled(values: tuple[object, ...], decisive: bool) -> object:
    if any(value is not None and value is not UNKNOWN and bool(value) is decisive for value in values):
        return decisive
    return UNKNOWN if UNKNOWN in values else None if None in values else not decisive
