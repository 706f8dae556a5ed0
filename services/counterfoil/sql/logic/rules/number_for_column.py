"""An aggregate of a number, where a column of that name was meant."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.repairs import Repair
from counterfoil.sql.logic.wording import finding, quoted, written


def number_for_column(derivation: Derivation) -> Iterator[Repair]:
    bound = derivation.bound
    for scope in derivation.blocks:
        for call in scope.aggregates:
            number = call.this
            if not (isinstance(number, exp.Literal) and number.is_number and number.name != "1"):
                continue
            if any(field.name == number.name for relation in scope.relations for field in relation.fields):
                column = exp.column(number.name, quoted=True)
                message = f"{quoted(bound, call)} takes the number {number.name}, not the column of that name"
                found = finding(bound, "number_for_column", "risk", number, message, written(bound, column), call)
                yield Repair(found, number, column)
