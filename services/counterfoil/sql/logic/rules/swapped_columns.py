"""An INSERT whose values are named after other columns than the ones that they land in."""

from collections.abc import Iterator

from counterfoil.sql.binding.model import SetColumn, Write
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.wording import finding


def swapped_columns(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    for statement in bound.statements:
        for write in statement.writes:
            if write.kind == "insert" and len(misplaced := _misplaced(write)) > 1:
                moves = ", ".join(f"{_name(each)} goes into {each.column.name}" for each in misplaced[:4])
                message = f"INSERT matches by position, not by name: {moves}"
                suggestion = "reorder the values or, if this is meant, give each the alias of its target column"
                node = misplaced[0].node
                yield finding(bound, "swapped_columns", "risk", node, message, suggestion, write.node)


def _misplaced(write: Write) -> list[SetColumn]:
    """Values that bear the name of another column, which itself gets a value of some other name."""
    astray = [each for each in write.assignments if _name(each).casefold() != each.column.name.casefold()]
    wanting = {each.column.name.casefold() for each in astray}
    return [each for each in astray if _name(each).casefold() in wanting]


def _name(assignment: SetColumn) -> str:
    value = assignment.value
    return value.name or (value.source.field.name if value.source else "")
