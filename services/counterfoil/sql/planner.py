"""Derive a script's plan."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Field, Relation, Scope, Write
from counterfoil.sql.logic.dependence import day_dependence
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import Facts, not_null, together
from counterfoil.sql.logic.keys.derive import Derivation, derive_keys
from counterfoil.sql.logic.lineage import Lineage, Sources, trace_columns, written_sources
from counterfoil.sql.logic.syntax import conjuncts, filters, label
from counterfoil.sql.logic.wording import all_of, listed, written
from counterfoil.sql.plan import Cardinality, Join, Output, Plan


def derive_plan(bound: Bound) -> Plan:
    """The columns are those of every lasting write or, when there is none, of the last query."""
    derivation, lineage = derive_keys(bound), trace_columns(bound)
    writes = list(_lasting_writes(bound))
    joins: list[Join] = []
    conditions: list[exp.Expr] = []
    for block in derivation.blocks.values():
        links, others = _split_where(block)
        joins += _joins(block, links)
        conditions += others
    query = next((each.root for each in reversed(bound.statements) if _is_query(each)), None)
    load = next((write for write in reversed(writes) if write.source in derivation.shapes), None)
    return Plan(
        inputs=tuple(sorted(_inputs(bound, lineage))),
        targets=tuple(dict.fromkeys(_table_name(write.target) for write in writes)),
        joins=tuple(joins),
        filters=tuple(dict.fromkeys(written(bound, condition) for condition in conditions)),
        grain=_grain(derivation, load.source if load else None if writes else query, load),
        columns=tuple(_written_columns(lineage, writes) if writes else _query_columns(lineage, query)),
        days=day_dependence(bound),
    )


def _is_query(statement: BoundStatement) -> bool:
    return statement.root is not None and not statement.writes


def _lasting_writes(bound: Bound) -> Iterator[Write]:
    temporary: set[str] = set()
    for statement in bound.statements:
        for write in statement.writes:
            if write.creates_temporary(bound.script.dialect):
                temporary.add(_table_name(write.target))
            if _table_name(write.target) not in temporary:
                yield write


def _table_name(relation: Relation) -> str:
    return relation.table.qualified_name if relation.table else label(relation)


def _inputs(bound: Bound, lineage: Lineage) -> set[str]:
    read = {
        relation.table.qualified_name
        for statement in bound.statements
        for scope in statement.scopes
        for relation in scope.relations
        if relation.table and not any(relation is write.target for write in statement.writes)
    }
    return read - lineage.temporary.keys()


def _split_where(block: Block) -> tuple[list[tuple[exp.Expr, set[Relation]]], list[exp.Expr]]:
    """The conditions that do the work of ON for a comma, each with its relations; and the filters."""
    scope = block.scope
    links, others = [], []
    has_commas = any(relation.join == "cross" for relation in scope.relations)
    for condition in filters(scope):
        used = block.relations_used(condition) if has_commas else set()
        if len(used) > 1 and max(used, key=scope.relations.index).join == "cross":
            links.append((condition, used))
        else:
            others.append(condition)
    return links, [*others, *conjuncts(scope.node.args.get("having")), *conjuncts(scope.node.args.get("qualify"))]


def _joins(block: Block, links: list[tuple[exp.Expr, set[Relation]]]) -> Iterator[Join]:
    bound, relations = block.bound, block.scope.relations
    for position, relation in enumerate(relations[1:], 1):
        earlier = relations[:position]
        own = [(test, used) for test, used in links if relation in used and used <= {relation, *earlier}]
        if not own and relation.join == "cross" and any(relation in used for _, used in links):
            continue  # a later relation links it
        if relation.condition:
            own.append((relation.condition, block.relations_used(relation.condition)))
        used = {theirs.relation for theirs, _ in relation.using}.union(*(each for _, each in own))
        partners = [other for other in earlier if other in used] or earlier
        condition = all_of(bound, [test for test, _ in own])
        if relation.using:
            condition = f"USING {listed(column.field.name for _, column in relation.using)}"
        kind = "inner" if relation.join == "cross" and own else relation.join
        left = ", ".join(dict.fromkeys(map(_table_name, partners)))
        yield Join(left, _table_name(relation), kind, condition, _cardinality(block, partners, relation))


def _cardinality(block: Block, partners: list[Relation], relation: Relation) -> Cardinality:
    left, right = together(block.placed[partner].row for partner in partners), block.placed[relation].row
    matched = block.filtered | block.same_call | not_null(left | right)
    is_left_one = block.follows(matched | right) & left == left
    is_right_one = bool(block.follows(matched | left) & right)
    inside = together(block.placed[partner].attributes for partner in partners)
    is_left_unknown = not is_left_one and _lacks_keys(block, inside)
    is_right_unknown = not is_right_one and _lacks_keys(block, block.placed[relation].attributes)
    # Beside a side that is one, "many" only means that nothing limits it.
    if is_right_unknown or (is_left_unknown and not is_right_one):
        return "unknown"
    if is_right_one:
        return "one_to_one" if is_left_one else "many_to_one"
    return "one_to_many" if is_left_one else "many_to_many"


def _lacks_keys(block: Block, attributes: Facts) -> bool:
    return any(part.row & attributes and (part.columns or part.shape.opaque) for part in block.parts)


def _grain(derivation: Derivation, scope: Scope | None, load: Write | None) -> tuple[str, ...] | None:
    if scope not in derivation.shapes or (key := derivation.shapes[scope].key()) is None:
        return None
    if load and load.columns and len(load.columns) == len(scope.outputs):
        return tuple(load.columns[position].name for position in key)
    return tuple(_output_name(derivation.bound, scope, position) for position in key)


def _written_columns(lineage: Lineage, writes: list[Write]) -> Iterator[Output]:
    outputs = (
        Output(
            assignment.column.name,
            _expression(lineage.bound, assignment.value, write.source),
            _names(written_sources(lineage, assignment.value, write.source)),
            _table_name(write.target),
        )
        for write in writes
        for assignment in write.assignments
    )
    return iter(dict.fromkeys(outputs))


def _query_columns(lineage: Lineage, scope: Scope | None) -> Iterator[Output]:
    if scope is None:
        return
    bound = lineage.bound
    for position, (output, sources) in enumerate(zip(scope.outputs, lineage.outputs[scope], strict=True)):
        yield Output(_output_name(bound, scope, position), _expression(bound, output, scope), _names(sources))


def _output_name(bound: Bound, scope: Scope, position: int) -> str:
    return scope.outputs[position].name or _expression(bound, scope.outputs[position], scope)


def _expression(bound: Bound, value: Field, scope: Scope | None) -> str:
    if value.expression:
        return written(bound, value.expression)
    if value.source and value.source.relation:
        return ".".join(filter(None, (value.source.relation.name, value.source.field.name)))
    if scope is None or value not in scope.outputs:
        return value.name
    position = scope.outputs.index(value)
    options = [
        _expression(bound, each.outputs[position], each) for each in scope.branches if position < len(each.outputs)
    ]
    if isinstance(scope.node, exp.Values):
        options = [
            written(bound, cell) for row in scope.node.expressions[:3] for cell in row.expressions[position:][:1]
        ]
    return " | ".join(dict.fromkeys(options))


def _names(sources: Sources) -> tuple[str, ...]:
    return tuple(sorted({f"{_table_name(source.relation)}.{source.column}" for source in sources}))
