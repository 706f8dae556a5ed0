"""The shapes of set operations, VALUES and functions that return rows."""

from sqlglot import exp

from counterfoil.sql.binding.model import Relation
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import Facts, not_null, together
from counterfoil.sql.logic.keys.select import GENERATORS, finished_shape, regrained
from counterfoil.sql.logic.keys.shape import RelationShape, RowPart, ShapeValue, Term, fresh_shape
from counterfoil.sql.logic.keys.terms import distinct_terms, guarded
from counterfoil.sql.logic.syntax import bare, label, row_limit


def set_shape(block: Block, name: str) -> RelationShape:
    query, width = block.scope.node, len(block.scope.outputs)
    branches = [block.shapes[branch] for branch in block.scope.branches]
    if not isinstance(query, exp.Union):
        branches = branches[:1]  # INTERSECT and EXCEPT keep some rows of the first
    if query.args.get("by_name") or any(len(branch.values) != width for branch in branches):
        return fresh_shape(width, name, opaque=True)

    dependencies = block.dependencies
    outputs = [dependencies.attribute() for _ in range(width)]
    same_branch = dependencies.attribute()
    terms: list[list[Term]] = [[] for _ in outputs]
    parts: list[RowPart] = []
    always = together(outputs)
    not_blank: list[list[Facts]] = [[] for _ in outputs]
    for branch, scope in zip(branches, block.scope.branches, strict=False):
        placed = block.place(branch)
        both_here = not_null(dependencies.attribute())
        values = placed.values()
        if query.args.get("distinct"):
            values = regrained(block, values, together(value.attribute for value in values), 0)
        certain = branch.dependencies.closure(0)
        for output, own, value, found in zip(outputs, branch.values, values, terms, strict=True):
            dependencies.equate(output, value.attribute, both_here)
            found += guarded(value.terms, both_here)
            always &= -1 if certain & not_null(own.attribute) else ~output
        for field, holders in zip(scope.outputs, not_blank, strict=False):
            holders += [] if _is_null(field.expression) else [both_here]
        dependencies.equate(block.row, placed.row, both_here)
        parts += [
            (moved := part.renumbered(placed.move))._replace(when=moved.when | both_here) for part in branch.parts
        ]

    for output, holders in zip(outputs, not_blank, strict=True):
        if len(holders) == 1:  # The other branches give NULL here, so rows that have a value come from this one.
            dependencies.add(not_null(output), holders[0])
    dependencies.add(0, not_null(always | block.row))
    dependencies.add(block.row, together(outputs) | same_branch)
    _add_keys(block, branches, outputs, same_branch)
    values = [ShapeValue(output, distinct_terms(found)) for output, found in zip(outputs, terms, strict=True)]
    return finished_shape(block, block.row, values, parts)


def _is_null(node: exp.Expr | None) -> bool:
    return isinstance(node.this if isinstance(node, exp.Cast) else node, exp.Null)


def _add_keys(block: Block, branches: list[RelationShape], outputs: list[Facts], same_branch: Facts) -> None:
    query, dependencies, call = block.scope.node, block.dependencies, block.same_call
    if query.args.get("distinct"):
        dependencies.add(call | together(outputs), block.row)
    if row_limit(query) in (0, 1):
        dependencies.add(call, block.row)
    tags = [output for at, output in enumerate(outputs) if _all_differ([shape.values[at].node for shape in branches])]
    for position, output in enumerate(outputs):
        first, *others = (shape.values[position].node for shape in branches)
        if isinstance(first, exp.Literal) and all(other == first for other in others):
            dependencies.add(0, output)
    for tag in tags:
        dependencies.add(tag, same_branch)
    if len(branches) == 1:
        dependencies.add(0, same_branch)
    if tags or len(branches) == 1:
        keys = [shape.key() for shape in branches]
        if None not in keys:
            dependencies.add(call | same_branch | together(outputs[at] for key in keys for at in key or ()), block.row)


def values_shape(rows: list[exp.Expr], width: int, name: str) -> RelationShape:
    shape = fresh_shape(width, name)
    cells = [row.expressions if isinstance(row, exp.Tuple) else [row] for row in rows]
    if len(rows) == 1:
        shape.dependencies.add(0, shape.row)
    for column, value in zip(zip(*cells, strict=False), shape.values, strict=False):
        if _all_differ([cell.this if isinstance(cell, exp.Cast) else cell for cell in column]):
            shape.dependencies.add(value.attribute, shape.row)
        if not any(cell.find(exp.Null) for cell in column):
            shape.dependencies.add(0, not_null(value.attribute))
    if len({tuple(row) for row in cells}) == len(cells):
        shape.dependencies.add(together(value.attribute for value in shape.values), shape.row)
    return shape


def function_shape(relation: Relation) -> RelationShape:
    """An array's elements are taken to differ, so that grouping by the element counts its row once."""
    is_generator = is_generated(relation)
    shape = fresh_shape(len(relation.fields), label(relation), opaque=not is_generator)
    if is_generator:
        for value in shape.values:
            shape.dependencies.add(value.attribute, shape.row)
    return shape


def is_generated(relation: Relation) -> bool:
    node = relation.node
    if relation.table or relation.scope:
        return False
    is_array_join = relation.join_node is not None and relation.join_node.kind == "ARRAY"
    return is_array_join or node.find(*GENERATORS, exp.GenerateSeries, exp.GenerateDateArray) is not None


def _all_differ(nodes: list[exp.Expr | None]) -> bool:
    literals = {
        str(node.this).casefold() for node in nodes if node and isinstance(bare(node), (exp.Literal, exp.Boolean))
    }
    return len(literals) == len(nodes)
