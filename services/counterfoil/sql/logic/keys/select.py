"""The shape of a SELECT, clause by clause in the order that they take effect."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.aggregates import bare_call, whole_call
from counterfoil.sql.binding.model import Reference
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.conditions import assume
from counterfoil.sql.logic.keys.dependencies import Dependencies, Facts, each, not_null, together
from counterfoil.sql.logic.keys.history import assume_valid_then
from counterfoil.sql.logic.keys.shape import Origin, RelationShape, RowPart, ShapeValue, Term, fresh_shape, measured_at
from counterfoil.sql.logic.keys.terms import terms_of
from counterfoil.sql.logic.syntax import (
    bare,
    conditions,
    conjuncts,
    filters,
    nodes_of,
    row_limit,
    sides,
    window_clauses,
)

GENERATORS = (exp.Explode, exp.Unnest, exp.ExplodingGenerateSeries, exp.Inline)
_ONE_OF_THE_VALUES = (exp.Max, exp.Min, exp.AnyValue, exp.First, exp.Last)
_SUBTOTALS = (exp.Rollup, exp.Cube, exp.GroupingSets)


def filter_rows(block: Block) -> None:
    """Everything up to WHERE, which UPDATE and MERGE have too."""
    rows = together(placed.row for placed in block.placed.values())
    block.dependencies.define(0, not_null(block.row))
    block.dependencies.define(rows | block.same_call, block.row)
    block.dependencies.define(block.row, rows)
    assume(block, filters(block.scope), block.filtered)
    if filters(block.scope) and any(relation.condition for relation in block.scope.relations):
        assume_valid_then(block, conditions(block.scope), block.filtered)  # a range may start in ON and end in WHERE
    if any(_is_first_rownum(condition) for condition in filters(block.scope)):
        block.dependencies.add(block.filtered | block.same_call, block.row)


def select_shape(block: Block, name: str) -> RelationShape:
    scope, dependencies = block.scope, block.dependencies
    query = scope.node
    generated = _generate(block)
    if scope.is_grouped:
        _group(block, name)
    for window in scope.windows:
        _window(block, window, name)
    assume(block, conjuncts(query.args.get("having")), block.grouped)
    assume(block, conjuncts(query.args.get("qualify")), block.finished)

    values = [_output(block, field.expression, block.output(field)) for field in scope.outputs]
    if scope.is_grouped:
        values = regrained(block, values, block.group_keys, block.filtered)
    row = block.row
    if generated:
        row = dependencies.attribute()
        dependencies.equate(row, block.row | generated, 0)
        dependencies.add(0, not_null(row))
    if (distinct := _distinct_by(block, values)) is not None:
        values = regrained(block, values, distinct, block.grouped)
        dependencies.add(block.finished | block.same_call | distinct, row)
    if row_limit(query) in (0, 1):
        each_of = block.attributes(query.args["limit"].expressions)  # ClickHouse's LIMIT 1 BY
        dependencies.add(block.finished | block.same_call | each_of, row)
    if has_subtotals(query):
        return _subtotalled(block, values, name)
    return finished_shape(block, row, values, block.parts)


def finished_shape(block: Block, row: Facts, values: list[ShapeValue], parts: list[RowPart]) -> RelationShape:
    """The block as others see it. The block keeps its stages, for the questions that rules ask of it."""
    own = block.dependencies
    dependencies = Dependencies(own.width, own.rules + own.definitions, [], own.triggers.copy(), own.markers)
    dependencies.add(0, block.finished)
    dependencies.add(together(attribute for _, attribute in block.parameters), block.same_call)
    return RelationShape(dependencies, row, values, parts, block.parameters, block.scope.open)


def has_subtotals(query: exp.Expr) -> bool:
    group = query.args.get("group")
    return group is not None and any(isinstance(part, _SUBTOTALS) for part in group.iter_expressions())


def window_partition(block: Block, window: exp.Window) -> Facts:
    return block.attributes(window_clauses(window, block.scope.node)[0])


def regrained(block: Block, values: list[ShapeValue], keys: Facts, stage: Facts) -> list[ShapeValue]:
    """After rows are merged by `keys`, a value whose own row is lost is identified by the keys that row decided."""
    closure = block.dependencies.closure
    kept: dict[Facts, Facts] = {}
    moved: dict[Origin, Origin] = {}

    def move(origin: Origin, when: Facts) -> Origin:
        if origin not in moved:
            present = when | origin.identity & not_null(block.dependencies.attributes_since(0))
            if present not in kept:
                kept[present] = closure(stage | block.same_call | keys | present)
            if origin.identity & ~kept[present] and not origin.identity & block.row:
                decided = closure(stage | origin.identity | when) & keys
                moved[origin] = origin._replace(identity=decided | present)
        return moved.setdefault(origin, origin)

    return [
        value._replace(terms=tuple(Term(tuple(move(o, t.when) for o in t.origins), t.when) for t in value.terms))
        for value in values
    ]


def _output(block: Block, expression: exp.Expr | None, value: ShapeValue) -> ShapeValue:
    return value if value.terms or expression is None else value._replace(terms=terms_of(block, expression))


def _is_first_rownum(condition: exp.Expr) -> bool:
    if not isinstance(condition, (exp.EQ, exp.LTE, exp.LT)):
        return False
    column, limit = sides(condition)[0]
    return column.name.upper() == "ROWNUM" and limit.name == ("2" if isinstance(condition, exp.LT) else "1")


def _generate(block: Block) -> Facts:
    """Functions in the select list that return several rows, such as explode."""
    elements = 0
    for node in nodes_of(block.scope, GENERATORS):
        if isinstance(node.parent, (exp.Alias, exp.Aliases, exp.Select)) and not block.scope.is_grouped:
            element = block.dependencies.attribute()
            block.computed[id(node)] = ShapeValue(element, (Term((Origin(element | block.row, "the array"),)),))
            elements |= element
    return elements


def _group(block: Block, name: str) -> None:
    """Grouping keeps one row of each group, so every rule stays true, and the keys now identify the row."""
    dependencies, stage = block.dependencies, block.filtered | block.same_call
    keys = block.group_keys = block.attributes(block.scope.group_by)
    per_group = measured_at(block.row, name)
    fixed = None
    for call in block.scope.aggregates:
        result = dependencies.attribute()
        dependencies.define(block.grouped | block.row, result)
        value = ShapeValue(result, per_group, None, call)
        if isinstance(call, exp.Count):
            dependencies.define(0, not_null(result))
        elif isinstance(call, exp.Sum) and keys and len(block.parts) > 1:
            value = value._replace(terms=per_group + tuple(_in_several_groups(block, call)))
        elif isinstance(call, _ONE_OF_THE_VALUES) and isinstance(call.this, exp.Column):
            argument = block.value(call.this)
            fixed = fixed or dependencies.closure(stage | keys)
            if fixed & argument.attribute:
                dependencies.equate(result, argument.attribute, block.grouped)
                dependencies.equate(not_null(result), not_null(argument.attribute), block.grouped)
                value = value._replace(terms=argument.terms, cell=argument.cell)
            else:
                # The greatest id is still one row's id, so it decides whichever keys an id decides.
                decided = dependencies.closure(stage | argument.attribute | not_null(argument.attribute)) & keys
                dependencies.add(block.grouped | result | not_null(result), decided)
                if keys:
                    dependencies.add(block.grouped | not_null(argument.attribute), not_null(result))
        block.computed[id(call)] = block.computed[id(whole_call(call))] = value
    dependencies.add(block.grouped | block.same_call | keys, block.row)


def _in_several_groups(block: Block, call: exp.Sum) -> Iterator[Term]:
    """Revenue by tag counts an order once for each of its tags, which is right until the tags are added up."""
    if isinstance(call.this, exp.Distinct) or any(part.columns or part.shape.opaque for part in block.parts):
        return
    closure, keys = block.dependencies.closure, block.group_keys
    for term in terms_of(block, call.this):
        if len(term.origins) != 1:
            continue
        [origin] = term.origins
        known = closure(block.filtered | block.same_call | term.when | origin.identity)
        # A row that repeats within a group is reported there.
        if keys & ~known and closure(known | keys) & block.row:
            yield Term((Origin(known & keys | not_null(block.row), origin.name, shared=True),))


def _window(block: Block, window: exp.Window, name: str) -> None:
    dependencies, function = block.dependencies, bare_call(window.this)
    partition, order = map(block.attributes, window_clauses(window, block.scope.node))
    result, stage = dependencies.attribute(), block.grouped | block.same_call
    terms = measured_at(block.row, name)
    dependencies.define(block.row, result)
    if isinstance(function, (exp.RowNumber, exp.Rank, exp.DenseRank, exp.Count)):
        dependencies.define(0, not_null(result))
    if isinstance(function, exp.RowNumber):
        dependencies.add(stage | partition | result, block.row)
    elif isinstance(function, (exp.Rank, exp.DenseRank)):
        dependencies.equate(result, order, stage | partition)
    elif not window.args.get("spec") and (isinstance(function, exp.FirstValue) or not order):
        dependencies.add(stage | partition, result)
        terms = (Term((Origin(partition | not_null(block.row), "the window's partition"),)),)
    block.computed[id(window)] = ShapeValue(result, terms, None, window)


def _distinct_by(block: Block, values: list[ShapeValue]) -> Facts | None:
    distinct = block.scope.node.args.get("distinct")
    if not distinct:
        return None
    if on := distinct.args.get("on"):
        return block.attributes(on.expressions if isinstance(on, exp.Tuple) else [bare(on)])
    return together(value.attribute for value in values)


def _subtotalled(block: Block, values: list[ShapeValue], name: str) -> RelationShape:
    """Subtotal rows blank some keys, so only the keys together survive, and only where none is NULL."""
    shape = fresh_shape(len(values), name)
    outputs = {value.attribute: fresh.attribute for value, fresh in zip(values, shape.values, strict=True)}
    if all(key in outputs for key in each(block.group_keys)):
        shape.dependencies.add(together(outputs[key] for key in each(block.group_keys)), shape.row)
    parameters = [(column, shape.dependencies.attribute()) for column, _ in block.parameters]
    return RelationShape(shape.dependencies, shape.row, shape.values, parameters=parameters)


def plain_group_keys(block: Block) -> Facts:
    """The keys that every grouping set has."""
    query = block.scope.node
    if not has_subtotals(query):
        return block.group_keys
    parts = list(query.args["group"].iter_expressions())
    if any(isinstance(part, (exp.Rollup, exp.Cube)) and not part.expressions for part in parts):
        return 0  # WITH ROLLUP
    plain: list[exp.Expr | Reference] = [part for part in parts if not isinstance(part, _SUBTOTALS)]
    keys = block.attributes(plain)
    for part in parts:
        if isinstance(part, exp.GroupingSets):
            shared = block.group_keys
            for members in part.expressions:
                shared &= block.attributes(members.expressions if isinstance(members, exp.Tuple) else [members])
            keys |= shared
    return keys
