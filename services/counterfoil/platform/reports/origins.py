"""What stands behind the cited results: their inputs, their queries, and which of their cells were only typed in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from sqlglot import exp

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.reports.cells import as_number, read_number
from counterfoil.platform.reports.python_columns import typed_python_columns
from counterfoil.platform.reports.python_constants import constants_in
from counterfoil.platform.results.models import Derived, Queried, StoredResult
from counterfoil.platform.results.reading import visible_result
from counterfoil.platform.store.database import Db
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import Unparsable, parse_script
from counterfoil.sql.typed_in import Typed, typed_columns

_PERIOD = re.compile(r"(19|20)\d\d(-|$)")


@dataclass(frozen=True)
class Constants:
    """Of one column."""

    always: bool
    values: frozenset[Decimal | str] = frozenset()
    """Numbers are without their sign."""
    offsets: frozenset[Decimal] = frozenset()
    factors: frozenset[Decimal] = frozenset()
    """The numbers that were added to the data, and those that it was multiplied or divided by."""

    @classmethod
    def of(cls, typed: Typed) -> "Constants":
        values = frozenset(value for text in typed.literals for value in _readings(text))
        return cls(typed.always, values, _numbers(typed.offsets), _numbers(typed.factors))

    def mixed_with(self, others: Sequence["Constants"]) -> "Constants":
        offsets = self.offsets.union(*(each.offsets for each in others))
        return replace(self, offsets=offsets, factors=self.factors.union(*(each.factors for each in others)))

    @property
    def is_flag(self) -> bool:
        """Whether the column is a flag, so that its sums and means count rows."""
        numbers = {value for value in self.values if isinstance(value, Decimal)}
        return bool(numbers) and numbers <= {0, 1}

    def holds(self, value: Any) -> bool:
        if self.always and not (self.is_flag and self.values >= {0, 1}):
            return True
        # 0 and 1 stand in for what is missing, and for flags, far more often than for a finding.
        if (number := as_number(value)) is not None:
            return abs(number) in self.values and abs(number) not in (0, 1)
        return isinstance(value, str) and value in self.values


def with_inputs(db: Db, actor: Actor, cited: Iterable[StoredResult]) -> dict[str, StoredResult]:
    """Returns the results and their inputs by id, oldest first, so that each comes after its inputs."""
    found = {result.id: result for result in cited}
    waiting = list(found.values())
    while waiting:
        origin = waiting.pop().origin
        for result_id in origin.inputs if isinstance(origin, Derived) else ():
            if result_id not in found:
                found[result_id] = visible_result(db, actor, result_id)
                waiting.append(found[result_id])
    return dict(sorted(found.items()))


@dataclass
class Origins:
    results: dict[str, StoredResult]
    """The results, as `with_inputs` gives them."""
    dialect: Dialect
    trees: dict[str, exp.Expr] = field(init=False, default_factory=dict)
    constants: dict[str, list[Constants]] = field(init=False, default_factory=dict)
    categories: Iterable[tuple[str, str]] = ()
    """Columns that a query holds to one value, each with another value that the warehouse has."""

    @cached_property
    def may_hold_percentages(self) -> bool:
        """Whether anything behind them multiplies by 100."""
        products = (node for tree in self.trees.values() for node in tree.find_all(exp.Mul))
        origins = (result.origin for result in self.results.values())
        texts = [str(origin.arguments.get("code", "")) for origin in origins if isinstance(origin, Derived)]
        return any(re.search(r"\b100\b", text) for text in (*texts, *(product.sql() for product in products)))

    def __post_init__(self) -> None:
        for result in self.results.values():
            origin = result.origin
            found = self._queried(result, origin) if isinstance(origin, Queried) else self._derived(result, origin)
            self.constants[result.id] = found

    def _queried(self, result: StoredResult, origin: Queried) -> list[Constants]:
        try:
            tree = self.trees[result.id] = parse_script(origin.sql, self.dialect).statements[-1].tree
        except Unparsable:
            return [Constants(always=False)] * len(result.rows.columns)
        return list(map(Constants.of, typed_columns(tree, result.rows.columns)))

    def _derived(self, result: StoredResult, origin: Derived) -> list[Constants]:
        """A constant stays one when a tool hands it on, and what is computed from nothing else is one too."""
        named = set(_strings(origin.arguments))
        code = str(origin.arguments.get("code", ""))
        values, coded = constants_in(code), map(Constants.of, typed_python_columns(code, result.rows.columns))
        columns = [
            (
                name,
                Constants(always=False).mixed_with([constants]) if constants.is_flag else constants,
                source.rows.types[index] in ("integer", "decimal", "float"),
            )
            for source in map(self.results.__getitem__, origin.inputs)
            for index, (name, constants) in enumerate(zip(source.rows.columns, self.constants[source.id], strict=True))
        ]
        measures = [constants for name, constants, is_number in columns if is_number and name in named]
        baseless = result.tables == () or (bool(measures) and all(m.always for m in measures))
        made_up = values.union(*(constants.values for _, constants, _ in columns if constants.always))
        same_name = {name: constants for name, constants, _ in columns}
        used = [constants for name, constants, _ in columns if re.search(rf"\b{re.escape(name)}\b", code)]
        computed = Constants(baseless, frozenset(made_up)).mixed_with([*measures, *used])
        inherited = (same_name.get(name, computed) for name in result.rows.columns)
        return [
            replace(kept, always=kept.always or own.always, values=kept.values | values).mixed_with([own])
            for kept, own in zip(inherited, coded, strict=True)
        ]

    def order_of(self, result: StoredResult) -> Literal["time", "rank"] | None:
        """Its rows may follow one another in time, or be ranked by its query."""
        columns = list(zip(result.rows.columns, zip(*result.rows.values(), strict=True), strict=False))
        for name, cells in columns:
            times = [f"2000-{cell:02}" if name == "month" and isinstance(cell, int) else str(cell) for cell in cells]
            if all(map(_PERIOD.match, times)) and times == sorted(set(times)):
                return "time"
        numbers = ([n for cell in cells if (n := as_number(cell)) is not None] for _, cells in columns)
        is_ranked = any(len(each) > 1 and sorted(each) in (each, each[::-1]) for each in numbers)
        return "rank" if is_ranked and result.id in self.trees and self.trees[result.id].args.get("order") else None

    def computed_from(self, result_id: str) -> list[str]:
        """The ids of the results that rest on this one, oldest first."""
        found = [result_id]
        for result in self.results.values():
            if isinstance(result.origin, Derived) and not set(result.origin.inputs).isdisjoint(found):
                found.append(result.id)
        return found[1:]


def _numbers(literals: Iterable[str]) -> frozenset[Decimal]:
    return frozenset(value for text in literals for value in _readings(text) if isinstance(value, Decimal))


def _readings(literal: str) -> Iterator[Decimal | str]:
    yield literal
    if (number := read_number(literal)) is not None:
        yield number.copy_abs()


def _strings(arguments: object) -> Iterator[str]:
    if isinstance(arguments, str):
        yield arguments
    elif isinstance(arguments, dict | list | tuple):
        for item in arguments.values() if isinstance(arguments, dict) else arguments:
            yield from _strings(item)
