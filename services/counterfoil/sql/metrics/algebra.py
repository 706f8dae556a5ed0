"""Arithmetic in one canonical form, so that `SUM(a - b) / 100` and `0.01 * SUM(a) - SUM(b / 100)` come out equal."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

MOST_TERMS = 200


class Unfollowed(Exception):
    """The SQL computes something that has no canonical form here. Nothing is then claimed about it."""


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of a row, over stored columns."""

    text: str
    columns: frozenset[str] = field(default=frozenset(), compare=False)
    subject: str = field(default="", compare=False)
    """This is set, with `values` and `negated`, for a test of membership such as =, <> or IN."""
    values: frozenset[str] = field(default=frozenset(), compare=False)
    negated: bool = field(default=False, compare=False)
    about_time: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Operand:
    """A value of a row: a stored column, or an expression that is not arithmetic."""

    text: str
    columns: frozenset[str] = field(default=frozenset(), compare=False)


@dataclass(frozen=True, slots=True)
class StoredAggregate:
    """One aggregate over stored columns."""

    function: str
    argument: str
    filters: frozenset[Condition] = frozenset()
    """The conditions that say what is measured."""
    slices: frozenset[Condition] = frozenset()
    """The conditions that only choose a period, or some of the groups."""
    inside: frozenset[Condition] = field(default=frozenset(), compare=False)
    """The filters that are written inside the aggregate, and so narrow no other column."""
    columns: frozenset[str] = field(default=frozenset(), compare=False)
    also: frozenset[str] = field(default=frozenset(), compare=False)
    """Other arguments that count the same rows, given the query's joins."""

    @property
    def call(self) -> str:
        return f"{self.function}({self.argument})"

    @property
    def text(self) -> str:
        tests = " AND ".join(sorted(condition.text for condition in self.filters))
        return f"{self.call} FILTER (WHERE {tests})" if tests else self.call


@dataclass(frozen=True, slots=True)
class Reciprocal:
    divisor: "Polynomial"

    @property
    def text(self) -> str:
        return f"1 / {self.divisor.written(bracketed=True)}"


Factor = Condition | Operand | StoredAggregate | Reciprocal
"""A condition stands for 1 where it holds, and 0 elsewhere."""
Term = tuple[tuple[Factor, ...], Fraction]


@dataclass(frozen=True, slots=True)
class Polynomial:
    terms: tuple[Term, ...] = ()

    @staticmethod
    def sum(terms: Iterable[Term]) -> "Polynomial":
        totals: dict[tuple[Factor, ...], Fraction] = {}
        for factors, weight in terms:
            key = tuple(sorted(factors, key=_order))
            totals[key] = totals.get(key, 0) + weight
            if len(totals) > MOST_TERMS or len(key) > MOST_TERMS:
                raise Unfollowed
        kept = (term for term in totals.items() if term[1])
        return Polynomial(tuple(sorted(kept, key=lambda term: (-term[1], list(map(_order, term[0]))))))

    @staticmethod
    def of(*factors: Factor, weight: Fraction | int = 1) -> "Polynomial":
        return Polynomial.sum([(factors, Fraction(weight))])

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.sum((*self.terms, *other.terms))

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + other * Polynomial.of(weight=-1)

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.sum(((*left, *right), a * b) for left, a in self.terms for right, b in other.terms)

    def __truediv__(self, other: "Polynomial") -> "Polynomial":
        if not other.terms:
            raise Unfollowed
        factors, weight = other.terms[0]
        scale = Polynomial.of(weight=1 / weight)
        return self * scale * Polynomial.of(Reciprocal(other * scale)) if factors or other.terms[1:] else self * scale

    def factors(self) -> Iterator[Condition | Operand | StoredAggregate]:
        """Returns the factors in the order in which they are written."""
        for factors, _ in self.terms:
            for factor in factors:
                yield from factor.divisor.factors() if isinstance(factor, Reciprocal) else (factor,)

    @property
    def measures(self) -> list[StoredAggregate]:
        return [factor for factor in self.factors() if isinstance(factor, StoredAggregate)]

    @property
    def columns(self) -> frozenset[str]:
        return frozenset(column for factor in self.factors() for column in factor.columns)

    def with_measures(self, change: Callable[[StoredAggregate], StoredAggregate]) -> "Polynomial":
        def changed(factor: Factor) -> Factor:
            if isinstance(factor, Reciprocal):
                return Reciprocal(factor.divisor.with_measures(change))
            return change(factor) if isinstance(factor, StoredAggregate) else factor

        return Polynomial.sum((tuple(map(changed, factors)), weight) for factors, weight in self.terms)

    def written(self, word: Callable[[Factor], str] = lambda factor: factor.text, *, bracketed: bool = False) -> str:
        parts = []
        for factors, weight in self.terms:
            above = [word(factor) for factor in factors if not isinstance(factor, Reciprocal)]
            below = [each.divisor.written(word, bracketed=True) for each in factors if isinstance(each, Reciprocal)]
            if abs(weight.numerator) != 1 or not above:
                above.insert(0, str(abs(weight.numerator)))
            if weight.denominator != 1:
                below.append(str(weight.denominator))
            parts.append(("- " if weight < 0 else "+ ") + " / ".join([" * ".join(above), *below]))
        text = " ".join(parts).removeprefix("+ ") or "0"
        return f"({text})" if bracketed and sum(len(factors) or 1 for factors, _ in self.terms) > 1 else text


def _order(factor: Factor) -> tuple[bool, str, str]:
    return isinstance(factor, Reciprocal), factor.call if isinstance(factor, StoredAggregate) else "", factor.text
