"""SUM(DISTINCT x), the usual attempt to undo a join's repeats, which also drops equal amounts."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import not_null
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.wording import finding, quoted, row_sources


def distinct_sum(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    for block in derivation.blocks.values():
        for call in block.scope.aggregates:
            if isinstance(call, (exp.Sum, exp.Avg)) and isinstance(call.this, exp.Distinct) and _merges(block, call):
                message = f"{quoted(bound, call)} counts different rows that have the same amount only once"
                suggestion = "remove DISTINCT, and remove any repeats by their key in a subquery"
                yield finding(bound, "distinct_sum", "risk", call, message, suggestion, *row_sources(block.scope))


def _merges(block: Block, call: exp.Expr) -> bool:
    """Whether two source rows of one group can hold the same value."""
    value = block.value(call.this.expressions[0])
    known = block.follows(block.filtered | block.group_keys | value.attribute | not_null(value.attribute))
    return value.cell is not None and not known & value.cell.row
