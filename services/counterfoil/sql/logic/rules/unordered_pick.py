"""A row picked from several by an ordering that does not tell them apart."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import not_null, together
from counterfoil.sql.logic.keys.derive import Derivation
from counterfoil.sql.logic.syntax import bare, row_limit, window_clauses
from counterfoil.sql.logic.wording import finding, listed, quoted, row_sources


def unordered_pick(derivation: Derivation) -> Iterator[Finding]:
    bound = derivation.bound
    picked = {id(window) for block in derivation.blocks.values() for window in block.picks}
    for scope, block in derivation.blocks.items():
        for name, node, partition, order in _picks(block, picked):
            within = block.grouped | block.same_call | block.attributes(partition)
            keys = block.attributes(order)
            wanted = together(block.output(field).attribute for field in scope.outputs)
            wanted &= ~together(block.value(window).attribute for window in scope.windows)
            if block.dependencies.implies(within | keys | not_null(keys), wanted):
                continue
            if block.dependencies.implies(within, keys):
                message = f"{name} keeps an arbitrary row, because nothing orders the rows that it picks from"
                suggestion = "order by what makes a row the right one, and then by a key"
                severity: Severity = (
                    "risk" if (_is_kept(block) and _has_keys(block)) or (not order and partition) else "note"
                )
                yield finding(bound, "unordered_pick", severity, node, message, suggestion, *row_sources(scope))
            elif _has_keys(block):
                tie = listed(quoted(bound, bare(key)) for key in order)
                message = f"{name} keeps an arbitrary one of the rows that tie on {tie}"
                yield finding(bound, "unordered_pick", "note", node, message, "end the ORDER BY with a key")


def _picks(block: Block, picked: set[int]) -> Iterator[tuple[str, exp.Expr, list[exp.Expr], list[exp.Expr]]]:
    query = block.scope.node
    for window in block.scope.windows:
        if isinstance(window.this, exp.RowNumber) and id(window) in picked:
            yield "ROW_NUMBER", window, *window_clauses(window, query)
    order = list(clause.expressions) if (clause := query.args.get("order")) else []
    if (distinct := query.args.get("distinct")) and (on := distinct.args.get("on")):
        yield "DISTINCT ON", on, on.expressions or [on], order
    if row_limit(query) == 1 and isinstance(query, exp.Select) and not isinstance(query.parent, exp.Exists):
        yield "LIMIT 1", order[0] if order else query, query.args["limit"].expressions, order


def _is_kept(block: Block) -> bool:
    """A bare LIMIT 1 on the outermost query is a look at the data."""
    return block.scope.node.parent is not None or row_limit(block.scope.node) != 1


def _has_keys(block: Block) -> bool:
    """Without keys, the rows might differ in a way that nobody has declared."""
    return not any(part.columns or part.shape.opaque for part in block.parts)
